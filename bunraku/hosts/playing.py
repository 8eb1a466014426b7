"""Sound through a device, with the frames held back until their sound is heard."""

from collections import deque
from collections.abc import Sequence

from attrs import Factory, define

from bunraku.actors.clocks import RealTime
from bunraku.actors.stage import Audience
from bunraku.events.entry import Entry
from bunraku.motion.mixer import Frames
from bunraku.speech.sound import Sound
from bunraku.speech.speaker import Speaker


@define
class Playing:
    """Stands between a stage on the speaker's clock and its audience.

    Sound is booked `lead_s` after its tick, which is as soon as the device can start it whole.
    `delay_s` is what the device does not know of, such as a wireless link. Below zero, it holds
    back the sound instead.
    """

    audience: Audience
    speaker: Speaker
    clock: RealTime
    lead_s: float
    delay_s: float
    _held: deque[Frames] = Factory(deque)

    def entries(self, entries: Sequence[Entry]) -> None:
        self.audience.entries(entries)

    def frames(self, frames: Frames) -> None:
        self._held.append(frames)
        now_s = self.clock.now_s() - self.lead_s - max(self.delay_s, 0)
        while self._held and self.clock.time_of(self._held[0].start_tick) <= now_s:
            self.audience.frames(self._held.popleft())

    def sound(self, start_tick: int, sound: Sound) -> None:
        self.speaker.play(sound, self._booked_for(start_tick))
        self.audience.sound(start_tick, sound)

    def hush(self, tick: int) -> None:
        self.speaker.cut(self._booked_for(tick))
        self.audience.hush(tick)

    def recording_stopped(self, error: Exception) -> None:
        self.audience.recording_stopped(error)

    def finish(self) -> None:
        while self._held:
            self.audience.frames(self._held.popleft())

    def _booked_for(self, tick: int) -> float:
        return self.clock.time_of(tick) + self.lead_s - min(self.delay_s, 0)
