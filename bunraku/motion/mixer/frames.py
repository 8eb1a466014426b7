"""Frames as they leave the mixer, and their one written form."""

import json
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from attrs import evolve, frozen

from bunraku.motion.pose import CHANNELS, ONE, Steps
from bunraku.motion.ticks import TICKS_PER_SECOND


@frozen(eq=False)
class Frames:
    """Consecutive frames: a row a tick, the 16 channels and then the parameters, in steps."""

    start_tick: int
    rows: Steps
    parameter_ids: tuple[str, ...] | None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def end_tick(self) -> int:
        return self.start_tick + len(self.rows)

    @property
    def pose(self) -> Steps:
        return self.rows[:, : len(CHANNELS)]

    @property
    def parameters(self) -> Steps:
        return self.rows[:, len(CHANNELS) :]

    def between(self, start_tick: int, end_tick: int) -> "Frames":
        first, last = (max(tick - self.start_tick, 0) for tick in (start_tick, end_tick))
        return evolve(self, start_tick=self.start_tick + first, rows=self.rows[first:last])

    def lines(self) -> Iterator[str]:
        """ASCII JSON. Division and formatting are correctly rounded, so the same everywhere."""
        template = _template(self.parameter_ids)
        times = np.arange(self.start_tick, self.end_tick) * 1000 / TICKS_PER_SECOND
        for at_ms, row in zip(times.tolist(), (self.rows / ONE).tolist(), strict=True):
            yield template % (at_ms, *row)


@lru_cache(maxsize=32)
def _template(parameter_ids: tuple[str, ...] | None) -> str:
    def fields(names: tuple[str, ...]) -> str:
        return ",".join(json.dumps(name).replace("%", "%%") + ":%.4f" for name in names)

    tail = "" if parameter_ids is None else ',"parameters":{' + fields(parameter_ids) + "}"
    return '{"atMs":%.3f,' + fields(CHANNELS) + tail + "}\n"
