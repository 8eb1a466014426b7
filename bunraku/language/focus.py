"""Which word of a sentence carries its intent, so that the gesture can land on it."""

import re
from collections.abc import Mapping

from bunraku.motion.intent import Intent

# For when the planner names no word of its own, as when the host chose the intent.
_CARRIERS: Mapping[Intent, str] = {
    Intent.DENY: r"\b(?:no|not|never|cannot|nothing|\w+n['’]t)\b|[不没沒别別无無否]",
    Intent.AGREE: r"\b(?:yes|right|true|good|fine)\b|[对對是好行]",
    Intent.CELEBRATE: r"\b(?:great|won|passed|done|finally|happy)\b|[太棒赢]|成功|终于",
    Intent.SURPRISED: r"\b(?:really|what|oh)\b|真的|什么",
}


def focus_offset(text: str, intent: Intent, keyword: str | None) -> int | None:
    """`keyword` is what the planner matched, perhaps in other letter case or punctuation."""
    patterns = [_CARRIERS.get(intent)]
    if keyword and (letters := re.findall(r"\w+", keyword)):
        patterns.insert(
            0,
            r"(?<![a-z])" * keyword.isascii()
            + r"\W+".join(letters)
            + r"(?![a-z])" * keyword.isascii(),
        )
    found = (re.search(pattern, text, re.IGNORECASE) for pattern in patterns if pattern)
    return next((match.start() for match in found if match), None)
