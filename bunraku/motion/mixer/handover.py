"""Inertialization: a channel that changes hands keeps its place and speed, and the gap decays."""

import numpy as np
from attrs import define

from bunraku.motion.mixer.easing import UNIT, coast, ease_softly, progress, weigh
from bunraku.motion.pose import CHANNELS, Steps

# By channel: head, body, gaze, brows, eyelids, mouth opening, smile, breath, energy.
HANDOVER_TICKS: Steps = np.array(
    [24] * 3 + [30] * 3 + [7] * 2 + [18] * 2 + [8] * 2 + [4, 20, 36, 36]
)
# Eyes and lips stop dead; carrying their speed on would overshoot.
_HAS_MOMENTUM: Steps = np.array([1] * 6 + [0] * 2 + [1] * 2 + [0] * 3 + [1] * 3)
_ZEROS = (0,) * len(CHANNELS)


@define
class Handover:
    """By channel: who owns it, and the gap that was left when it last changed hands."""

    owners: tuple[int, ...] = _ZEROS
    since: tuple[int, ...] = _ZEROS
    gap: tuple[int, ...] = _ZEROS
    gap_speed: tuple[int, ...] = _ZEROS

    def begin(self, owners: tuple[int, ...], tick: int, past: Steps, coming: Steps) -> None:
        """`past` holds the last two blended rows, and `coming` the new sources' first two."""
        changed = np.array(owners) != np.array(self.owners)
        speed = (past[1] - past[0]) * _HAS_MOMENTUM
        gap_speed = speed - (coming[1] - coming[0]) * _HAS_MOMENTUM
        self.owners = owners
        self.since = tuple(np.where(changed, tick, self.since).tolist())
        self.gap = tuple(np.where(changed, past[1] + speed - coming[0], self.gap).tolist())
        self.gap_speed = tuple(np.where(changed, gap_speed, self.gap_speed).tolist())

    @property
    def ends_at(self) -> int:
        return int((np.array(self.since) + HANDOVER_TICKS).max())

    def blend(self, rows: Steps, ticks: Steps) -> Steps:
        if ticks[0] >= self.ends_at:
            return rows
        s = progress(ticks[:, None] - np.array(self.since), HANDOVER_TICKS)
        reach = np.array(self.gap_speed) * HANDOVER_TICKS
        return rows + weigh(np.array(self.gap), UNIT - ease_softly(s)) + weigh(reach, coast(s))
