"""The parts that we read of a model's JSON files. Whatever else they hold is ignored."""

from collections.abc import Mapping
from typing import Annotated

from attrs import Factory, frozen

from bunraku.wire import Between, named

Value = Annotated[float, Between(-1e6, 1e6)]


@frozen
class Expression3Reference:
    file: str = named("File")
    name: str = named("Name", default="")


@frozen
class Motion3Reference:
    file: str = named("File", default="")
    sound: str | None = named("Sound", default=None)
    fade_in_s: float | None = named("FadeInTime", default=None)
    fade_out_s: float | None = named("FadeOutTime", default=None)


@frozen
class References3:
    moc: str = named("Moc")
    textures: tuple[str, ...] | None = named("Textures", default=None)
    physics: str | None = named("Physics", default=None)
    pose: str | None = named("Pose", default=None)
    display_info: str | None = named("DisplayInfo", default=None)
    user_data: str | None = named("UserData", default=None)
    expressions: tuple[Expression3Reference, ...] | None = named("Expressions", default=None)
    motions: Mapping[str, tuple[Motion3Reference, ...]] | None = named("Motions", default=None)


@frozen
class Group3:
    name: str = named("Name", default="")
    ids: tuple[str, ...] | None = named("Ids", default=None)


@frozen
class Settings3:
    references: References3 = named("FileReferences")
    groups: tuple[Group3, ...] | None = named("Groups", default=None)


@frozen
class Expression2Reference:
    file: str
    name: str = ""


@frozen
class Motion2Reference:
    file: str = ""
    sound: str | None = None
    fade_in_ms: float | None = named("fade_in", default=None)
    fade_out_ms: float | None = named("fade_out", default=None)


@frozen
class Settings2:
    model: str
    textures: tuple[str, ...] = ()
    physics: str | None = None
    pose: str | None = None
    expressions: tuple[Expression2Reference, ...] = ()
    motions: Mapping[str, tuple[Motion2Reference, ...]] = Factory(dict)


@frozen
class Identified:
    id: str = named("Id")
    name: str | None = named("Name", default=None)


@frozen
class DisplayInfo:
    parameters: tuple[Identified, ...] = named("Parameters", default=())


@frozen
class Physics3Output:
    destination: Identified = named("Destination")


@frozen
class Physics3Setting:
    outputs: tuple[Physics3Output, ...] = named("Output", default=())


@frozen
class Physics2Target:
    id: str


@frozen
class Physics2Setting:
    targets: tuple[Physics2Target, ...] = ()


@frozen
class Physics:
    """Either generation's physics file."""

    settings: tuple[Physics3Setting, ...] = named("PhysicsSettings", default=())
    hair: tuple[Physics2Setting, ...] = named("physics_hair", default=())

    @property
    def outputs(self) -> frozenset[str]:
        new = (output.destination.id for setting in self.settings for output in setting.outputs)
        return frozenset((*new, *(target.id for hair in self.hair for target in hair.targets)))


@frozen
class Change3:
    id: str = named("Id")
    value: Value = named("Value")
    blend: str | None = named("Blend", default=None)


@frozen
class Change2:
    id: str
    value: Value = named("val")
    baseline: Value | None = named("def", default=None)
    calc: str = "add"


@frozen
class ExpressionFile:
    """Either generation's expression file."""

    changes3: tuple[Change3, ...] = named("Parameters", default=())
    changes2: tuple[Change2, ...] = named("params", default=())


@frozen
class VTubeSetting:
    """How VTube Studio feeds one tracking input to one parameter."""

    name: str = named("Name", default="")
    input: str = named("Input", default="")
    output: str = named("OutputLive2D", default="")
    input_lower: float = named("InputRangeLower", default=0.0)
    input_upper: float = named("InputRangeUpper", default=1.0)
    output_lower: float = named("OutputRangeLower", default=0.0)
    output_upper: float = named("OutputRangeUpper", default=0.0)
    breathes: bool = named("UseBreathing", default=False)


@frozen
class VTubeReferences:
    model: str = named("Model", default="")


@frozen
class VTubeFile:
    references: VTubeReferences | None = named("FileReferences", default=None)
    settings: tuple[VTubeSetting, ...] = named("ParameterSettings", default=())
