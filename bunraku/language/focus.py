"""Which word of a sentence carries its intent, so that the gesture can land on it."""

import re
from collections.abc import Mapping, Sequence

from bunraku.motion.intent import Intent

# For when the planner names no word of its own, as when the host chose the intent.
_CARRIERS: Mapping[Intent, str] = {
    Intent.DENY: r"\b(?:no|not|never|cannot|nothing|\w+n['’]t)\b|[不没沒别別无無否]",
    Intent.AGREE: r"\b(?:yes|right|true|good|fine)\b|[对對是好行]",
    Intent.CELEBRATE: r"\b(?:great|won|passed|done|finally|happy)\b|[太棒赢]|成功|终于",
    Intent.SURPRISED: r"\b(?:really|what|oh)\b|真的|什么",
}
_CONTRAST = re.compile(r"\b(?:but|however)\b|但|不过|可是|けど|でも", re.IGNORECASE)


def focus_offset(text: str, intent: Intent, keywords: Sequence[str]) -> int | None:
    """`keywords` spoke for the intent, strongest first, perhaps in other case or punctuation.

    After "but" comes what is meant, so the gesture goes there if it can.
    """
    patterns = [*map(_pattern, keywords), _CARRIERS.get(intent)]
    turn = max((match.end() for match in _CONTRAST.finditer(text)), default=0)
    found = (
        re.compile(pattern, re.IGNORECASE).search(text, start)
        for start in (turn, 0)
        for pattern in filter(None, patterns)
    )
    return next((match.start() for match in found if match), None)


def _pattern(keyword: str) -> str | None:
    if not (letters := r"\W+".join(re.findall(r"\w+", keyword))):
        return None
    return rf"(?<![a-z]){letters}(?![a-z])" if keyword.isascii() else letters
