"""Paths and ovals as chains of cubic Bezier segments. A point is the complex number x + yj."""

import re

import numpy as np
from numpy.typing import NDArray

from ._figure import Oval

Points = NDArray[np.complex128]

_KAPPA = 0.5523  # The handle length that makes a cubic closest to a quarter of the unit circle.
_CIRCLE = np.outer([1, 1j, -1, -1j], [1, 1 + _KAPPA * 1j, _KAPPA + 1j, 1j])


def parse_path(path: str) -> list[Points]:
    """Return an array of (segments, 4) control points for each subpath."""
    contours: list[list[tuple[complex, complex, complex, complex]]] = []
    start = pen = 0j
    for command, arguments in re.findall(r"([A-Za-z])([^A-Za-z]*)", path):
        numbers = [float(number) for number in arguments.split()]
        points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
        match command, points or [start]:
            case "M", [end]:
                contours.append([])
                start = end
            case "L" | "Z", [end]:
                contours[-1].append((pen, (2 * pen + end) / 3, (pen + 2 * end) / 3, end))
            case "Q", [handle, end]:
                contours[-1].append((pen, (pen + 2 * handle) / 3, (end + 2 * handle) / 3, end))
            case "C", [first, second, end]:
                contours[-1].append((pen, first, second, end))
            case _:
                raise ValueError(
                    f'a path has "{command}{arguments.rstrip()}"; '
                    "expected M or L with one point, Q with two, C with three, or Z"
                )
        pen = end
    return [np.array(contour, dtype=np.complex128) for contour in contours]


def trace_oval(oval: Oval) -> Points:
    x, y, radius_x, radius_y = oval
    return np.asarray(x + radius_x * _CIRCLE.real + 1j * (y + radius_y * _CIRCLE.imag))
