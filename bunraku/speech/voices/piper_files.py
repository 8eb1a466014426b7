"""Finding a piper voice's two files, on the disk or on the Hugging Face hub."""

import re
from pathlib import Path

from bunraku.errors import BadInput
from bunraku.files import user_path
from bunraku.remote.hub import HubFailed, fetched
from bunraku.wire import shown

INSTALL_PIPER = 'it needs the piper extra: pip install ".[piper]" in a checkout'
REPOSITORY = "rhasspy/piper-voices"

_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def voice_files(target: str) -> tuple[Path, Path]:
    """The model and its settings."""
    if target.lower().endswith(".onnx"):
        model = user_path(target)
        config = model.with_name(f"{model.name}.json")
        if not model.is_file():
            raise BadInput(f"{model}: no such file")
        if not config.is_file():
            raise BadInput(f"{config} is missing; it is published beside the .onnx file")
        return model, config
    if not (name := _NAME.fullmatch(target)):
        raise BadInput(
            f"VOICE is {shown(target) if target else 'missing'}; expected a name, "
            "as in piper:en_US-ljspeech-medium, or the path of an .onnx file"
        )
    locale, language, speaker, quality = name.groups()
    stem = f"{language}/{locale}/{speaker}/{quality}/{target}"
    config = _fetched(f"{stem}.onnx.json", target)
    return _fetched(f"{stem}.onnx", target), config


def _fetched(file: str, voice: str) -> Path:
    try:
        return fetched(REPOSITORY, file)
    except ImportError:
        raise BadInput(INSTALL_PIPER) from None
    except HubFailed as error:
        if error.absent:
            raise BadInput(
                f"there is no voice {voice} in {REPOSITORY} on the Hugging Face hub; "
                "check the name there"
            ) from None
        raise BadInput(
            f"cannot fetch {voice} from {REPOSITORY} on the Hugging Face hub "
            f"({error}); check the name and the network, set HF_ENDPOINT to a "
            "mirror, or give the path of an .onnx file"
        ) from None
