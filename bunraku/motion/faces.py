"""The face that each emotion rests in, on the channels that every model shares."""

from collections.abc import Mapping

from bunraku.motion.intent import Emotion
from bunraku.motion.pose import BROWS, Channel

# Left brow, right brow, smile.
_FACES: Mapping[str, tuple[float, float, float]] = {
    Emotion.HAPPY: (0.15, 0.15, 0.5),
    Emotion.THINKING: (0.1, -0.1, -0.05),
    Emotion.WORRIED: (-0.35, -0.35, -0.3),
    Emotion.SURPRISED: (0.3, 0.3, 0.0),
    Emotion.ERROR: (-0.3, -0.3, -0.4),
    Emotion.OFFLINE: (-0.25, -0.25, -0.15),
}


def resting_face(key: str, strength: float) -> dict[Channel, float]:
    """Empty for `neutral`, and for any key that is not an emotion."""
    values = (value * min(strength, 1.3) for value in _FACES.get(key, ()))
    return dict(zip((*BROWS, Channel.MOUTH_SMILE), values, strict=False))
