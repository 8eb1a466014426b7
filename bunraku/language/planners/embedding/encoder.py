"""Sentences to vectors, with multilingual MiniLM from the hub or from a folder."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen

from bunraku.errors import BadInput
from bunraku.files import make_folder, replacing
from bunraku.motion.pose import Floats
from bunraku.remote.hub import HubFailed, fetched

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("config.json", "tokenizer.json", "model.safetensors")

_GRAPH_FORMAT = 1
_MOST_TOKENS = 128


@frozen
class Encoder:
    _tokenizer: Any
    _session: Any

    def encode(self, text: str) -> Floats:
        """Of unit length. One sentence at a time, so that no other can change its rounding."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs = {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def open_encoder(folder: Path | None, cache_folder: Path) -> Encoder:
    """The first time, the weights are turned into a graph that is kept in `cache_folder`."""
    try:
        from tokenizers import Tokenizer

        config, words, weights = _in_folder(folder) if folder else _from_hub()
        try:
            tokenizer = Tokenizer.from_str(words.read_text("utf-8-sig"))
        except Exception as error:  # It raises a bare Exception.
            raise BadInput(f"{words} is no tokenizer: {error}") from None
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return Encoder(tokenizer, _session_for(weights, config, cache_folder))
    except ImportError:
        raise BadInput('it needs the embed extra: pip install ".[embed]" in a checkout') from None


def _from_hub() -> list[Path]:
    try:
        return [fetched(REPOSITORY, name) for name in FILES]
    except HubFailed as error:
        raise BadInput(
            f"cannot fetch {REPOSITORY} from the Hugging Face hub ({error}); check the network, "
            "set HF_ENDPOINT to a mirror, or give embedding:FOLDER"
        ) from None


def _in_folder(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such folder")
    config, words, weights = (folder / name for name in FILES)
    graphs = (folder / "model.onnx", folder / "onnx" / "model.onnx")
    weights = next((path for path in (weights, *graphs) if path.is_file()), weights)
    for path in (weights, words, *[config] * (weights.suffix != ".onnx")):
        if not path.is_file():
            raise BadInput(f"{path} is missing; it is published in {REPOSITORY}")
    return [config, words, weights]


def _session_for(weights: Path, config: Path, cache_folder: Path) -> Any:
    if weights.suffix == ".onnx":
        return _session(weights)
    graph = cache_folder / f"encoder-{_fingerprint(weights)}.onnx"
    try:
        return _session(graph)
    except BadInput:
        from bunraku.language.planners.embedding._graph import build_encoder

    try:
        built = build_encoder(weights, config)
    except Exception as error:  # safetensors has no public class for its errors.
        raise BadInput(f"{weights} and its config.json are no whole BERT model: {error}") from None
    make_folder(cache_folder)
    with replacing(graph) as file:
        file.write(built)
    return _session(graph)


def _session(graph: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # More threads would spin between sentences, beside the user's game.
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    try:
        return onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors share no base.
        raise BadInput(f"{graph} is no ONNX model: {error}") from None


def _fingerprint(weights: Path) -> str:
    """Reading all of it would take seconds at every start."""
    size = weights.stat().st_size
    digest = hashlib.sha256(f"{_GRAPH_FORMAT} {size}".encode())
    with weights.open("rb") as file:
        for part in range(64):
            file.seek(size * part // 64)
            digest.update(file.read(4096))
    return digest.hexdigest()[:16]
