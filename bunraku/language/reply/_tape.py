"""Text that is still arriving, read so that it cannot matter how it was cut into pieces.

A reader never sees where the text ends for now. Looking past that point raises `Starved`, and the
same step is tried again after the next piece. So a step must look first and act afterwards.
"""

import re

from attrs import define

# Stands where something unspoken was taken out. It parts words as a space does.
GAP = "\x1f"


class Starved(Exception):
    """The answer depends on text that has not come yet."""


@define
class Tape:
    text: str = ""
    at: int = 0
    closed: bool = False

    def peek(self, ahead: int = 0) -> str:
        """Empty at the end."""
        letter = self.text[self.at + ahead : self.at + ahead + 1]
        if not letter and not self.closed:
            raise Starved
        return letter

    def starts(self, word: str, ahead: int = 0) -> bool:
        """In any letter case. `word` is in lower case."""
        return all(self.peek(ahead + n).lower() == letter for n, letter in enumerate(word))

    def run(self, pattern: re.Pattern[str], ahead: int = 0) -> str:
        """`pattern` is one class of characters, repeated any number of times up to a bound."""
        found = pattern.match(self.text, self.at + ahead)
        letters = found.group() if found else ""
        self.peek(ahead + len(letters))
        return letters

    def behind(self, count: int = 1) -> str:
        return self.text[max(self.at - count, 0) : self.at]

    def replace(self, count: int, text: str) -> None:
        """What comes next is read as `text` instead."""
        self.text = self.text[: self.at] + text + self.text[self.at + count :]


def among(letter: str, letters: str) -> bool:
    return bool(letter) and letter in letters


def is_wide(letter: str) -> bool:
    """Chinese and Japanese, with their marks: scripts that put no spaces between words."""
    return (
        "\u2e80" <= letter <= "\u9fff" or "\uff00" <= letter <= "\uffef" or letter >= "\U00020000"
    )


def is_narrow_word(letter: str) -> bool:
    return letter.isalnum() and not is_wide(letter)
