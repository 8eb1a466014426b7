"""What riggers call each channel's parameter, in English, Chinese and Japanese.

A name must match whole. "Body X2" and "头发 X" are other things, usually moved by physics.
"""

import re
import unicodedata
from collections.abc import Mapping

from bunraku.motion.pose import Channel

_HEAD = "(?:head|face|头部?|頭部?|脸部?|面部|顔)"
_BODY = "(?:body|torso|身体|身體|体|體|上半身)"
_ANGLE = "(?:angle|rotation|rotate|rot|角度|旋转|旋轉|回転|转动|向き)"
_AXES = {"x": "(?:x|yaw|左右)", "y": "(?:y|pitch|上下)", "z": "(?:z|roll|tilt|倾斜|傾斜|傾き)"}
_PUPIL = "(?:eyeballs?|pupils?|gaze|iris|眼球|眼珠|目玉|瞳孔?|视线|視線)"
_EYE = "(?:eyes?|眼睛?|目)"
_BROW = "(?:(?:eye)?brows?|眉毛?)"
_MOUTH = "(?:mouth|嘴巴?|嘴部|口)"
_OPEN = "(?:open(?:close)?|openness|blink|开闭|开合|開閉|開合|张开|张合|张闭|睁闭|张开和闭合)"
_UP = "(?:y|height|up(?:down)?|上下)"
_LEFT, _RIGHT = "(?:l|left|左)", "(?:r|right|右)"


def _sided(side: str, part: str, action: str) -> str:
    return f"{side}{part}{action}|{part}{side}{action}|{part}{action}{side}"


def _head(axis: str) -> str:
    return f"(?:{_HEAD}{_ANGLE}?|{_ANGLE}){_AXES[axis]}"


def _body(axis: str) -> str:
    return f"{_BODY}{_ANGLE}?{_AXES[axis]}"


_PATTERNS: Mapping[Channel, str] = {
    Channel.HEAD_YAW: _head("x"),
    Channel.HEAD_PITCH: _head("y"),
    Channel.HEAD_ROLL: _head("z"),
    Channel.BODY_YAW: _body("x"),
    Channel.BODY_PITCH: _body("y"),
    Channel.BODY_ROLL: _body("z"),
    Channel.GAZE_X: f"(?:{_PUPIL}|{_EYE})(?:x|左右)",
    Channel.GAZE_Y: f"(?:{_PUPIL}|{_EYE})(?:y|上下)",
    Channel.BROW_UP_LEFT: f"{_sided(_LEFT, _BROW, _UP)}|{_BROW}{_UP}",
    Channel.BROW_UP_RIGHT: _sided(_RIGHT, _BROW, _UP),
    Channel.EYE_OPEN_LEFT: f"{_sided(_LEFT, _EYE, _OPEN)}|{_EYE}{_OPEN}",
    Channel.EYE_OPEN_RIGHT: _sided(_RIGHT, _EYE, _OPEN),
    Channel.MOUTH_OPEN: f"{_MOUTH}{_OPEN}y?|张嘴|口パク",
    Channel.MOUTH_SMILE: f"{_MOUTH}(?:form|smile|shape|deform|变形|變形|変形|形状|微笑|型|形)",
    Channel.BREATH: "breath(?:e|ing)?|呼吸",
}
_VOWELS = {"a": "aあア啊", "i": "iいイ", "u": "uうウ", "e": "eえエ", "o": "oおオ"}


def channel_called(name: str) -> Channel | None:
    plain = _plain(name)
    return next((c for c, pattern in _PATTERNS.items() if re.fullmatch(pattern, plain)), None)


def vowel_called(name: str) -> str | None:
    """One of a, i, u, e and o, for a name such as `ParamA`, `ParamMouthI` or "う"."""
    letter = re.sub(f"^(?:{_MOUTH}|vowel|voice)[型形]?", "", _plain(name))
    return next((v for v, signs in _VOWELS.items() if len(letter) == 1 and letter in signs), None)


def corner_called(name: str) -> int:
    """1 for a parameter that only lifts the mouth's corners, -1 for one that only drops them."""
    plain = _plain(name)
    if re.fullmatch("mouthup|上がり口|嘴角上扬", plain):
        return 1
    return -1 if re.fullmatch("mouthdown|下がり口|嘴角下垂", plain) else 0


def side_called(name: str) -> int | None:
    """0 for left and 1 for right, the order of the channels."""
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|[左右]", name)
    sides = [
        side
        for side, signs in enumerate((_LEFT, _RIGHT))
        for part in parts
        if re.fullmatch(signs, part.lower())
    ]
    return sides[0] if len(set(sides)) == 1 else None


def mentions_body(name: str) -> bool:
    return re.search(_BODY, _plain(name)) is not None


def _plain(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).lower()
    return re.sub(r"[\W_の的轴軸]", "", folded).removeprefix("param")
