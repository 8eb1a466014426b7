"""Tell a stage direction from emphasis, and a face from a remark, by their words and place."""

import re

from bunraku.language.reply._hints import NO_HINT, Hint, of_action, of_tag
from bunraku.language.reply._tape import GAP, is_wide
from bunraku.motion.intent import Emotion

_BETWEEN_SENTENCES = re.compile(rf"(?:^|[.!?…。！？~～\n{GAP}])[\s\"'”’」』）)]*$")
# After these comes the sentence's own noun or verb, so it is no aside.
_LEADS_IN = re.compile(
    r"\b(?:the|an?|my|your|his|her|its|our|their|these|those|of|to|i|you|he|she|it|we|they|who"
    r"|which|is|are|was|were|be|not|called|word|never|always|just|really|can|will|should)\s+$",
    re.IGNORECASE,
)
_VERB_FIRST = re.compile(
    r"(?:s?he |\w+ly )?(?!(?:yes|this|thanks|always|perhaps|sometimes|is|was|has|does|his|its|as"
    r"|\w+'s|\w+(?:ss|us)|\w*thing|amazing|warning|interesting|morning)\b)\w+(?:s|ing)\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?:(?!I |The |An? |My |Your |Just )\w+ )?")
_OWN_THING = re.compile(r"\w+s (?:\w+ )?(?:her|his|you|your|at you)\b")
_NARRATED = re.compile(r"[了着著地]|[起过過][来來]|(?:ながら|[るうくすつむて])$")
_FACE_PART = re.compile(r"[ω▽∀´｀`・･≧≦◕‿＾^_＿°゜□Дд︿﹏•╥＞＜><∇ᴗ˘⊙￣皿◡｡๑T]")
_WORDY = re.compile(r"[A-Za-z]{2}|\d|(?![皿口益艸灬])[\u3041-\u3096\u4e00-\u9fff]")
_LONGEST_BRACKETED_ACTION = 24


def starred(content: str, before: str, after: str) -> Hint | None:
    """For `*content*`. None means emphasis. `after` is the next letter, with any spaces."""
    action = of_action(content)
    hint = action[0] if action else of_tag(content) or NO_HINT
    apart = bool(_BETWEEN_SENTENCES.search(before))
    next_letter = after.strip(" \t")
    if any(map(is_wide, content)):
        if action and (apart or not next_letter.isalnum() or _NARRATED.search(content)):
            return hint
        is_speech = content[-1] in "。！？" or "我" in content
        alone = after != next_letter or next_letter in "\n「“"
        narrated = _NARRATED.search(content) and (alone or len(content) > 4)
        return (
            hint if apart and not is_speech and (narrated or (alone and hint != NO_HINT)) else None
        )
    verb_first = _VERB_FIRST.match(content)
    if not apart:
        acts = (action and (verb_first or not action[1])) or _OWN_THING.match(content)
        return hint if acts and not _LEADS_IN.search(before) else None
    if action and (verb_first or content[0].islower() or _NAME.fullmatch(content, 0, action[1])):
        return hint
    runs_on = next_letter.islower() or next_letter in tuple(",.!?:;")
    if content[0].islower():
        return None if runs_on and not verb_first else hint
    return hint if verb_first and " " in content and not (runs_on or content.istitle()) else None


def bracketed(content: str) -> Hint | None:
    """For text in brackets, which is an aside only if it is a known action or a face."""
    if len(_FACE_PART.findall(content)) >= 2 and not _WORDY.search(content):
        if re.search(r"[T╥﹏︿Дд;；]", content):
            return Hint(tint=Emotion.WORRIED)
        return Hint(tint=Emotion.HAPPY if re.search(r"[ω▽∀≧‿＾^∇ᴗ◡]", content) else None)
    if not (action := of_action(content)):
        return None
    if any(map(is_wide, content)):
        explains = re.search(r"[即是指如\d：:]|表示|意思", content)
        return None if explains or len(content) > _LONGEST_BRACKETED_ACTION else action[0]
    lead = content[: action[1]].casefold()
    return action[0] if re.fullmatch(r"(?:s?he |\w+ly |soft |big |deep |long )?", lead) else None
