"""Time is an integer tick, 60 a second, counted from the start of a session."""

TICKS_PER_SECOND = 60


def to_ticks(ms: float) -> int:
    return round(ms * TICKS_PER_SECOND / 1000)


def to_ms(ticks: int) -> float:
    """Milliseconds to three decimals, as a frame's `atMs` has them."""
    return round(ticks * 1000 / TICKS_PER_SECOND, 3)
