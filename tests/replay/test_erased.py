import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.shows import at, cli, write_script


def erase(home):
    with closing(sqlite3.connect(home / "log.sqlite")) as connection:
        connection.executescript("DELETE FROM texts")


@pytest.mark.parametrize("whole", [True, False])
def test_a_session_whose_text_is_erased_replays_and_says_why_it_cannot_resimulate(home, whole):
    motions = cli("say", "Yes. No way!", "--voice", "none", "--json").messages("motion")
    name = "last" if whole else motions[-1]["motionId"]
    erase(home)
    done = cli("replay", name, "--resimulate", "--frames", "f.jsonl")
    assert (done.status, done.out, Path("f.jsonl").exists()) == (2, "", False)
    assert f"session {motions[0]['sessionId']} is erased, so it cannot be re-simulated" in done.err
    assert cli("replay", name).status == 0


def test_a_session_in_which_nothing_was_said_loses_nothing_by_erasure(home):
    cli("perform", write_script(at(0, "play", name="nod")), "--voice", "none")
    erase(home)
    assert cli("replay", "last", "--resimulate").status == 0
