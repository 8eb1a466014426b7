"""The model-written, model-labelled sentences that the planners are trained on and retrieve."""

from functools import cache
from importlib import resources
from typing import NamedTuple

from bunraku.motion.intent import Intent

LANGUAGES = ("en", "zh", "ja")
# The intents that words can carry. The other three come from the runtime state.
SPOKEN_INTENTS = tuple(i for i in Intent if i not in (Intent.IDLE, Intent.RETREAT, Intent.EMERGE))


class Example(NamedTuple):
    language: str
    intent: Intent
    text: str


@cache
def examples() -> tuple[Example, ...]:
    """A file has one sentence a line, under headings such as "[agree]"."""
    found, intent = [], Intent.EXPLAIN
    for language in LANGUAGES:
        for line in (resources.files(__name__) / f"{language}.txt").read_text("utf-8").splitlines():
            if line.startswith("[") and line[1:-1] in SPOKEN_INTENTS:
                intent = Intent(line[1:-1])
            elif line.strip():
                found.append(Example(language, intent, line))
    return tuple(found)
