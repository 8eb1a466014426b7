"""A stack of dilated convolutions that gives each frame's chance of being each `Sound`."""

from functools import cache
from importlib import resources

import numpy as np

from bunraku.motion.pose import Floats
from bunraku.speech.mouth._frames import Context, product

# Each layer has three taps: the frames between them, and how far ahead the last one looks.
LAYERS = ((1, 1), (1, 1), (2, 2), (4, 4), (8, 8), (16, 0), (2, 0))
FRAMES_AHEAD = sum(ahead for _, ahead in LAYERS)
WEIGHTS_FILE = "weights.npz"


class Network:
    """Answers `FRAMES_AHEAD` frames late."""

    def __init__(self) -> None:
        self._contexts = [Context(2 * gap - ahead, ahead) for gap, ahead in LAYERS]

    def push(self, features: Floats) -> Floats:
        weights, rows = _weights(), features
        for index, (gap, ahead) in enumerate(LAYERS):
            rows, ready = self._contexts[index].around(rows)
            taps = np.hstack([rows[tap * gap :][:ready] for tap in range(3)])
            found = np.maximum(product(taps, weights[f"w{index}"]) + weights[f"b{index}"], 0)
            rows = found + rows[2 * gap - ahead :][:ready] if index else found
        scores = product(rows, weights["w_out"]) + weights["b_out"]
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))


@cache
def _weights() -> dict[str, Floats]:
    """In double precision, so that the size of the pieces cannot show in the result."""
    source = resources.files("bunraku.speech.mouth") / WEIGHTS_FILE
    with source.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return {name: arrays[name].astype(np.float64) for name in arrays.files}
