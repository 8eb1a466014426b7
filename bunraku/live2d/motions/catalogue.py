"""Everything that can be played by name: the library, then the model's own motions."""

import re
from collections.abc import Mapping
from pathlib import Path

from attrs import Factory, define, evolve

from bunraku import wire
from bunraku.errors import BadInput, either
from bunraku.live2d.model import OwnMotion, bare_name
from bunraku.live2d.motions.importing import import_motion
from bunraku.live2d.motions.library import Listing, read_asset
from bunraku.live2d.profiles import Fit
from bunraku.motion.asset import NamedMotion
from bunraku.motion.primitives import PRIMITIVES

_GROUP_AND_INDEX = re.compile(r"(.*?)[/:#_ \[](\d{1,4})\]?")


@define
class Catalogue:
    """A file is read when its motion is first asked for. Names match in any letter case."""

    library: Mapping[Path, Listing] = Factory(dict)
    fit: Fit | None = None
    _loaded: dict[str, NamedMotion] = Factory(dict)

    def motion(self, name: str) -> NamedMotion:
        if name not in self._loaded:
            self._loaded[name] = self._load(self._aliased(name))
        return self._loaded[name]

    def _aliased(self, name: str) -> str:
        """The profile's `motionMap` may give a motion another name."""
        match self.fit.profile.motion_map.get(name) if self.fit else None:
            case str() as meant:
                return meant
            case {"group": str() as group, **rest}:
                return f"{group}/{rest.get('index', 0)}"
        return name

    def _load(self, name: str) -> NamedMotion:
        for path, listed in self.library.items():
            if listed.name.casefold() == name.casefold():
                return read_asset(path).playable()
        own = self._own(name.casefold())
        if own is None:
            known = [*PRIMITIVES, *(listed.name for listed in self.library.values())]
            known += [motion.name for motion in self.fit.model.motions] if self.fit else []
            raise BadInput(f'"name" is {wire.shown(name)}; expected {either(known)}')
        if own.path is None:
            raise BadInput(
                f'"name" is {wire.shown(name)}, but {own.file} is not in the model\'s folder'
            )
        motion, _ = import_motion(own.path, self.fit)
        facts = evolve(
            motion.facts,
            name=own.name,
            fade_in_ms=motion.facts.fade_in_ms if own.fade_in_ms is None else own.fade_in_ms,
            fade_out_ms=motion.facts.fade_out_ms if own.fade_out_ms is None else own.fade_out_ms,
        )
        return evolve(motion, facts=facts).playable()

    def _own(self, name: str) -> OwnMotion | None:
        """By its file's name, by "Group/2", or by its group alone for the first."""
        motions = self.fit.model.motions if self.fit else ()
        places = [(name, 0)]
        if numbered := _GROUP_AND_INDEX.fullmatch(name):
            places.append((numbered[1], int(numbered[2])))
        by_file = (m for m in motions if bare_name(m.file).casefold() == bare_name(name))
        by_place = (
            m for place in places for m in motions if (m.group.casefold(), m.index) == place
        )
        return next(by_file, None) or next(by_place, None)
