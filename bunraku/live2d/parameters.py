"""A model's parameters, and the standard ones that most models share."""

from collections.abc import Mapping

from attrs import field, frozen

from bunraku.motion.pose import BODY, HEAD, Channel


@frozen
class Parameter:
    id: str
    minimum: float = field(metadata={"key": "min"})
    maximum: float = field(metadata={"key": "max"})
    default: float
    name: str | None = None

    def clamp(self, value: float) -> float:
        return min(max(value, self.minimum), self.maximum)


# As Cubism 3 and later spell them, and as Cubism 2 and older rigs do.
STANDARD_IDS: Mapping[Channel, tuple[str, str]] = {
    Channel.HEAD_YAW: ("ParamAngleX", "PARAM_ANGLE_X"),
    Channel.HEAD_PITCH: ("ParamAngleY", "PARAM_ANGLE_Y"),
    Channel.HEAD_ROLL: ("ParamAngleZ", "PARAM_ANGLE_Z"),
    Channel.BODY_YAW: ("ParamBodyAngleX", "PARAM_BODY_ANGLE_X"),
    Channel.BODY_PITCH: ("ParamBodyAngleY", "PARAM_BODY_ANGLE_Y"),
    Channel.BODY_ROLL: ("ParamBodyAngleZ", "PARAM_BODY_ANGLE_Z"),
    Channel.GAZE_X: ("ParamEyeBallX", "PARAM_EYE_BALL_X"),
    Channel.GAZE_Y: ("ParamEyeBallY", "PARAM_EYE_BALL_Y"),
    Channel.BROW_UP_LEFT: ("ParamBrowLY", "PARAM_BROW_L_Y"),
    Channel.BROW_UP_RIGHT: ("ParamBrowRY", "PARAM_BROW_R_Y"),
    Channel.EYE_OPEN_LEFT: ("ParamEyeLOpen", "PARAM_EYE_L_OPEN"),
    Channel.EYE_OPEN_RIGHT: ("ParamEyeROpen", "PARAM_EYE_R_OPEN"),
    Channel.MOUTH_OPEN: ("ParamMouthOpenY", "PARAM_MOUTH_OPEN_Y"),
    Channel.MOUTH_SMILE: ("ParamMouthForm", "PARAM_MOUTH_FORM"),
    Channel.BREATH: ("ParamBreath", "PARAM_BREATH"),
}


def standard_parameters(*, legacy: bool) -> list[Parameter]:
    """With the usual ranges, for when a model's own are not known."""
    parameters = []
    for channel, ids in STANDARD_IDS.items():
        reach = 30.0 if channel in HEAD else 10.0 if channel in BODY else 1.0
        parameters.append(Parameter(ids[legacy], channel.lowest * reach, reach, channel.neutral))
    return parameters


def plain_id(parameter_id: str) -> str:
    """The same for `ParamAngleX` and `PARAM_ANGLE_X`: "anglex"."""
    return parameter_id.replace("_", "").lower().removeprefix("param")
