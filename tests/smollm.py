"""Fetch SmolLM2-135M-Instruct and write it for llama.cpp: python -m tests.smollm OUT.gguf

It is published as safetensors only. This needs the embed extra and the gguf package.
"""

import json
import sys

import gguf
import numpy as np
import safetensors

from bunraku.remote.hub import fetched

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def read(name):
    return json.loads(fetched(REPOSITORY, name).read_text("utf-8"))


def describe(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_vocabulary(writer, tokenizer):
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens, kinds = sorted(vocabulary, key=vocabulary.get), gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read("tokenizer_config.json")["chat_template"])


def add_weights(writer, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    stored = safetensors.deserialize(fetched(REPOSITORY, "model.safetensors").read_bytes())
    for name, tensor in stored:
        # A bfloat16 is the upper half of a float32.
        bits = np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16
        values = bits.view("<f4").reshape(tensor["shape"])
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring rows, and the original rotates a head's two halves.
            values = (
                values.reshape(-1, 2, half, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            )
        kind = gguf.GGMLQuantizationType["Q8_0" if values.ndim == 2 else "F32"]
        writer.add_tensor(
            names.get_name(name, (".weight",)), gguf.quantize(values, kind), None, kind
        )


if __name__ == "__main__":
    out, settings = gguf.GGUFWriter(sys.argv[1], "llama"), read("config.json")
    describe(out, settings)
    add_vocabulary(out, read("tokenizer.json"))
    add_weights(out, settings)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
