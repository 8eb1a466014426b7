"""Write a `.motion3.json` of linear segments that the native SDK will play.

Its parser gives up without a word on a number that is not followed by a comma or a line break,
on an exponent, and on a `\\u` escape, so `json.dumps` will not do. Omitted fades become a second
each and flatten short gestures, so they are always written.
"""

import json
from collections.abc import Iterator, Mapping

import numpy as np

from bunraku.live2d.motions.source import Curve
from bunraku.motion.ticks import TICKS_PER_SECOND


def motion3_text(
    curves: Mapping[str, Curve], duration_s: float, fade_in_ms: float = 0, fade_out_ms: float = 0
) -> Iterator[str]:
    """In pieces, since an hour of motion is large."""
    points = {name: _points(curve, duration_s) for name, curve in curves.items()}
    count = sum(map(len, points.values()))
    meta = {
        "Duration": _fixed(duration_s),
        "Fps": f"{TICKS_PER_SECOND}.0",
        "Loop": "false",
        "AreBeziersRestricted": "true",
        "FadeInTime": _fixed(fade_in_ms / 1000),
        "FadeOutTime": _fixed(fade_out_ms / 1000),
        "CurveCount": len(curves),
        "TotalSegmentCount": count - len(curves),
        "TotalPointCount": count,
        "UserDataCount": 0,
        "TotalUserDataSize": 0,
    }
    fields = ",\n".join(f'    "{key}": {value}' for key, value in meta.items())
    yield f'{{\n  "Version": 3,\n  "Meta": {{\n{fields}\n  }},\n  "Curves": ['
    for index, (name, curve) in enumerate(curves.items()):
        yield f'{"," * bool(index)}\n    {{\n      "Target": "Parameter",\n'
        yield f'      "Id": {json.dumps(name, ensure_ascii=False)},\n'
        for key, fade_ms in (("FadeInTime", curve.fade_in_ms), ("FadeOutTime", curve.fade_out_ms)):
            if fade_ms is not None:
                yield f'      "{key}": {_fixed(fade_ms / 1000)},\n'
        segments = ",\n        0,".join(
            f"{_fixed(t)},{_fixed(v)}" for t, v in points[name].tolist()
        )
        yield f'      "Segments": [\n        {segments}\n      ]\n    }}'
    yield "\n  ]\n}\n"


def _points(curve: Curve, duration_s: float) -> np.ndarray:
    """At least two, at times that still differ once they are written."""
    seconds, first = np.unique(curve.seconds.round(6), return_index=True)
    points = np.column_stack((seconds, curve.values[first]))
    return points if len(points) > 1 else np.vstack((points, (duration_s, points[0, 1])))


def _fixed(number: float) -> str:
    return f"{round(number, 6) + 0.0:.6f}".rstrip("0").rstrip(".")
