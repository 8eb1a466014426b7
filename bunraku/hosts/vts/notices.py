"""Tell the user of a thing once, however often it comes up."""

from collections.abc import Callable

from attrs import Factory, define


@define
class Notices:
    _tell: Callable[[str], None]
    in_outage: bool = False
    _told: set[str] = Factory(set)

    def say(self, line: str) -> None:
        self._tell(line)

    def once(self, line: str) -> None:
        if line not in self._told:
            self._told.add(line)
            self._tell(line)

    def outage_began(self, line: str) -> None:
        if not self.in_outage:
            self.in_outage = True
            self._tell(line)

    def outage_ended(self) -> None:
        self.in_outage = False
