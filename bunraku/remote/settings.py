"""An engine's settings, which arrive as text from a URL's query or a settings file."""

import math
import re
from collections.abc import Mapping
from urllib.parse import parse_qsl

from attrs import Factory, define, field

from bunraku.errors import BadInput, either
from bunraku.wire import shown

_SECRET = re.compile("key|token|secret|pass|auth", re.IGNORECASE)


def parse_query(query: str) -> dict[str, str]:
    if not all("=" in part for part in query.split("&") if part):
        raise BadInput('what follows "?" is malformed; expected SETTING=VALUE, joined by "&"')
    return dict(parse_qsl(query, keep_blank_values=True))


@define
class Settings:
    """What an engine asks for is what it knows. A setting that is absent or blank gives None."""

    _given: Mapping[str, str] = field(repr=False)
    _known: list[str] = Factory(list)

    def text(self, name: str) -> str | None:
        self._known.append(name)
        return str(self._given.get(name, "")).strip() or None

    def number(self, name: str, low: float, high: float) -> float | None:
        if (text := self.text(name)) is None:
            return None
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise BadInput(f"{name} is {shown(text)}; expected a number from {low:,} to {high:,}")
        return value

    def whole(self, name: str, low: int, high: int) -> int | None:
        value = self.number(name, low, high)
        if value is not None and not value.is_integer():
            raise BadInput(f"{name} is {value:g}; expected a whole number")
        return None if value is None else int(value)

    def refuse_others(self) -> None:
        for name in self._given:
            if name not in self._known:
                hint = " (keys come only from the environment)" if _SECRET.search(name) else ""
                known = either(sorted(self._known))
                raise BadInput(f"there is no setting {shown(name)}{hint}; expected {known}")
