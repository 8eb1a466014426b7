"""Plans the blinks and the shifts of gaze and posture that the mixer plays under everything."""

from attrs import frozen

from bunraku.motion.dice import Dice
from bunraku.motion.mixer import Blink, Glide, Life
from bunraku.motion.pose import BODY, GAZE, HEAD, ONE, Channel
from bunraku.motion.ticks import to_ticks

# People blink about 17 times a minute at rest and 26 times in conversation (Bentivoglio 1997).
_RESTING_BLINK_MS = 3300
_SPEAKING_BLINK_MS = 2200
_IDLE_STRETCH_MS = 12_000


@frozen
class Stretch:
    """Cues that last until `end_tick`, and the first blink after them."""

    life: Life
    end_tick: int
    next_blink: int

    def blink_from(self, tick: int) -> int:
        """The blink that is due next, so that planning afresh does not put blinks off."""
        starts = (blink.start_tick for blink in self.life.blinks if blink.start_tick >= tick)
        return next(starts, max(self.next_blink, tick))


def attending(tick: int, end_tick: int, next_blink: int, dice: Dice) -> Stretch:
    """While a motion plays: face the viewer, and leave the eyes and the head to the motion."""
    glides = [_glide(tick, 110, channel, 0) for channel in GAZE]
    glides += [_glide(tick, 550, channel, 0) for channel in HEAD]
    glides += [_glide(tick, 900, channel, 0) for channel in BODY]
    next_blink = min(next_blink, tick + to_ticks(1.5 * _SPEAKING_BLINK_MS))
    return _with_blinks(glides, end_tick, next_blink, _SPEAKING_BLINK_MS, dice)


def idling(tick: int, next_blink: int, liveliness: float, dice: Dice) -> Stretch:
    """Look at the viewer for a while, then away: the eyes first, then the head, then the body."""
    glides: list[Glide] = []
    at = tick
    while at < tick + to_ticks(_IDLE_STRETCH_MS):
        at += to_ticks(dice.log_normal(3600, 0.45))
        if dice.chance(0.3):
            glides += _shift_posture(at, liveliness, dice)
            continue
        x = dice.sign() * dice.uniform(0.25, 0.7) * min(liveliness, 1.3)
        y = dice.uniform(-0.35, 0.25) * min(liveliness, 1.3)
        glides += _look(at, x, y, dice)
        at += to_ticks(dice.log_normal(1700, 0.35))
        glides += _look(at, 0, 0, dice)
    return _with_blinks(glides, at + 1, next_blink, _RESTING_BLINK_MS, dice)


def _look(tick: int, x: float, y: float, dice: Dice) -> list[Glide]:
    head_ms = dice.uniform(750, 1150)
    return [
        _glide(tick, 90, Channel.GAZE_X, x),
        _glide(tick, 90, Channel.GAZE_Y, y),
        _glide(tick + 4, head_ms, Channel.HEAD_YAW, 0.4 * x),
        _glide(tick + 4, head_ms, Channel.HEAD_PITCH, 0.35 * y),
        _glide(tick + 14, 1.4 * head_ms, Channel.BODY_YAW, 0.25 * x),
    ]


def _shift_posture(tick: int, liveliness: float, dice: Dice) -> list[Glide]:
    lean = dice.uniform(-0.22, 0.22) * liveliness
    length_ms = dice.uniform(1300, 2200)
    return [
        _glide(tick, length_ms, Channel.HEAD_ROLL, lean),
        _glide(tick + 10, 1.2 * length_ms, Channel.BODY_ROLL, lean * dice.uniform(0.5, 1.1)),
    ]


def _with_blinks(
    glides: list[Glide], end_tick: int, next_blink: int, median_ms: float, dice: Dice
) -> Stretch:
    blinks = []
    while next_blink < end_tick:
        blinks.append(Blink(next_blink, to_ticks(dice.uniform(260, 350))))
        next_blink += to_ticks(dice.log_normal(median_ms, 0.5))
    return Stretch(Life(tuple(blinks), tuple(glides)), end_tick, next_blink)


def _glide(tick: int, length_ms: float, channel: Channel, goal: float) -> Glide:
    return Glide(tick, to_ticks(length_ms), channel.column, round(goal * ONE))
