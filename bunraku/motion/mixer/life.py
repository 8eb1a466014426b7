"""What goes on under every layer: sway, breath, shifts of gaze and posture, and blinks."""

import numpy as np
from attrs import define

from bunraku.motion.mixer.cues import Blink, Glide, Life
from bunraku.motion.mixer.easing import UNIT, ease, ease_softly, progress, weigh
from bunraku.motion.pose import CHANNELS, EYELIDS, ONE, Channel, Steps

_BREATH = Channel.BREATH.column
_LIDS = [channel.column for channel in EYELIDS]


@define
class Living:
    """`rest` is each channel's offset once the glides that have ended are counted.

    A glide is kept with the distance that it adds, so glides that overlap sum smoothly.
    """

    rest: tuple[int, ...] = (0,) * len(CHANNELS)
    moves: tuple[tuple[Glide, int], ...] = ()
    blinks: tuple[Blink, ...] = ()

    def plan(self, life: Life, tick: int) -> None:
        self.blinks = (*(b for b in self.blinks if b.start_tick < tick), *life.blinks)
        moves = [move for move in self.moves if move[0].start_tick < tick]
        goals = list(self.rest)
        for glide, distance in moves:
            goals[glide.column] += distance
        for glide in sorted(life.glides):
            moves.append((glide, glide.goal - goals[glide.column]))
            goals[glide.column] = glide.goal
        self.moves = tuple(moves)

    def expire(self, tick: int) -> None:
        rest, moves = list(self.rest), []
        for glide, distance in self.moves:
            if glide.start_tick + glide.ticks <= tick:
                rest[glide.column] += distance
            else:
                moves.append((glide, distance))
        self.rest, self.moves = tuple(rest), tuple(moves)
        self.blinks = tuple(b for b in self.blinks if b.start_tick + b.ticks > tick)

    def under(self, rows: Steps, ticks: Steps, sway: Steps) -> Steps:
        alive = rows + sway + np.array(self.rest, np.int64)
        # A clip's own breath fills what our breathing leaves, so the sum stays in range.
        alive[:, _BREATH] -= rows[:, _BREATH] * sway[:, _BREATH] // ONE
        for glide, distance in self.moves:
            if glide.start_tick < ticks[-1]:
                done = ease_softly(progress(ticks - glide.start_tick, glide.ticks))
                alive[:, glide.column] += weigh(distance, done)
        for blink in self.blinks:
            if blink.start_tick < ticks[-1]:
                alive[:, _LIDS] = weigh(alive[:, _LIDS], _openness(blink, ticks)[:, None])
        return alive


def _openness(blink: Blink, ticks: Steps) -> Steps:
    """The lid falls in 30% of the time, rests for a tick and rises more slowly."""
    elapsed, falling = ticks - blink.start_tick, blink.ticks * 3 // 10
    rise = ease(progress(elapsed - falling - 1, blink.ticks - falling - 1))
    return UNIT - ease(progress(elapsed, falling)) + rise
