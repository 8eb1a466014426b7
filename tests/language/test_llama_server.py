"""`llm:URL` against the real llama.cpp. The model is tiny, so only the form of answers counts."""

import os
import re
import shutil
import subprocess
import threading

import pytest

from tests.shows import cli

pytestmark = pytest.mark.skipif(
    not (shutil.which("llama-server") and os.environ.get("BUNRAKU_GGUF")),
    reason="needs llama-server, and in BUNRAKU_GGUF the model that tests/smollm.py writes",
)


@pytest.fixture(scope="module")
def planner():
    command = ["llama-server", "--model", os.environ["BUNRAKU_GGUF"], "--ctx-size", "4096"]
    command += ["--host", "127.0.0.1", "--port", "0", "--parallel", "1"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as server:
        try:
            listening = re.compile(r"listening on (http://\S+)")
            ready = next(filter(None, map(listening.search, server.stdout)))
            threading.Thread(target=server.stdout.read, daemon=True).start()
            yield f"llm:{ready[1]}?timeout=60"
        finally:
            server.kill()


def test_it_gives_motion_intents_that_pass_the_schema(planner):
    done = cli("say", "Hello, friend! 对不起。", "--planner", planner, "--voice", "none", "--json")
    assert [motion["intent"]["source"] for motion in done.messages("motion")] == ["llm"] * 2
    assert done.err == ""


def test_it_gives_a_display_plan_for_a_whole_reply(planner):
    done = cli("plan", "--display-plan", "--planner", planner, stdin=b"Hello! I am sorry.")
    (plan,) = done.messages()
    assert ([s["text"] for s in plan["segments"]], done.err) == (["Hello!", "I am sorry."], "")
