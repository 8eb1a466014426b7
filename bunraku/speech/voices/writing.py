"""A sentence's language as far as its characters tell, for engines that must be told."""

import re

# Kana come before the Han characters that Japanese shares with Chinese.
_SCRIPTS = {
    "ja": re.compile("[\u3041-\u30fa]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "zh": re.compile("[\u3400-\u9fff]"),
}


def language_of(text: str) -> str:
    return next((code for code, script in _SCRIPTS.items() if script.search(text)), "en")
