"""Sound in memory, and reading it from files as recorders and voices write them."""

import io
from pathlib import Path

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from bunraku.errors import BadInput, at
from bunraku.files import MIB, read_bytes

LONGEST_SOUND_S = 3600
LARGEST_SOUND_FILE = 512 * MIB

Samples = NDArray[np.float32]


@frozen(eq=False)
class Sound:
    """Mono, from -1 to 1."""

    samples: Samples
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def between(self, start_s: float, end_s: float) -> "Sound":
        return Sound(self.samples[round(start_s * self.rate) : round(end_s * self.rate)], self.rate)

    def at_rate(self, rate: int) -> "Sound":
        """By straight lines, which is good enough for raising the rate of speech."""
        if rate == self.rate or not len(self.samples):
            return Sound(self.samples, rate)
        places = np.arange(round(self.seconds * rate)) * self.rate / rate
        samples = np.interp(places, np.arange(len(self.samples)), self.samples)
        return Sound(samples.astype(np.float32), rate)


def read_sound(path: Path) -> Sound:
    data = read_bytes(path, LARGEST_SOUND_FILE)
    with at(path):
        return decode_sound(data)


def decode_sound(data: bytes) -> Sound:
    """The format is told from the bytes, whatever the file was called."""
    import soundfile  # Late, because it takes a tenth of a second and most commands hear nothing.

    blocks: list[Samples] = []
    try:
        with soundfile.SoundFile(io.BytesIO(_with_open_length(data))) as file:
            rate = file.samplerate
            if not 4000 <= rate <= 384_000:
                raise BadInput(f"the sample rate is {rate} Hz; expected 4,000 to 384,000")
            while len(block := file.read(rate * 10, dtype="float32", always_2d=True)):
                if len(blocks) * 10 >= LONGEST_SOUND_S:
                    raise BadInput(
                        f"the sound is over the limit of {LONGEST_SOUND_S // 60} minutes"
                    )
                blocks.append(np.clip(np.nan_to_num(block), -1, 1).mean(axis=1))
    except soundfile.LibsndfileError:
        raise BadInput("this is not readable sound; expected WAV, FLAC, Ogg or MP3") from None
    if not blocks:
        raise BadInput("the sound has no samples")
    return Sound(np.concatenate(blocks), rate)


def _with_open_length(data: bytes) -> bytes:
    """A streamed WAV declares no data at all, and would be read as empty without an error."""
    start = data.find(b"data\0\0\0\0", 12, 4096) if data.startswith(b"RIFF") else -1
    if start < 0:
        return data
    endless = b"\xff" * 4
    return b"RIFF" + endless + data[8 : start + 4] + endless + data[start + 8 :]
