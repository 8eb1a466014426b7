import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from bunraku.errors import BadInput
from bunraku.store.sqlite import sqlite_log
from tests.shows import at, cli, cli_process, say, write_bursts, write_script


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_no_spoken_word_or_path_is_anywhere_but_in_the_side_table(monkeypatch):
    plan = {
        "id": "zanzibar",
        "intent": {"intent": "agree", "id": "zanzibar", "tags": ["zanzibar"]},
        "durationMs": 900,
        "segments": [
            {"type": "primitive", "name": "nod", "durationMs": 900, "params": {"x": "zanzibar"}}
        ],
    }

    def quoting(text, speed=1):
        raise RuntimeError(f"cannot say {text}")

    monkeypatch.setattr("bunraku.actors.lipsync.pulses", quoting)
    script = write_script(
        say("Congratulations, Zanzibar! 我的密码是芝麻开门。"),
        say("Zanzibar again.", audio=write_bursts("zanzibar.wav", [(0, 1)], 1)),
        say("Zanzibar is cut off here."),
        at(100, "play", plan=plan),
        at(5200, "interrupt"),
    )
    assert cli("perform", script, "--log", "log.db", "--voice", "none").status == 0
    assert "芝麻开门" in str(execute("log.db", "SELECT text FROM texts"))

    execute("log.db", "DELETE FROM texts")
    execute("log.db", "VACUUM")
    stored = b"".join(path.read_bytes() for path in Path().glob("log*")).lower()
    assert b"utterance-received" in stored
    for word in (b"zanzibar", b"congrat", "芝麻".encode(), rb"\u829d"):
        assert word not in stored
    assert cli("replay", "last", "--log", "log.db").status == 0


@pytest.mark.parametrize("kind", ["text", "one byte", "database", "newer log"])
def test_a_file_that_is_not_our_log_is_refused_and_left_untouched(kind):
    path = Path("file.db")
    if kind == "database":
        execute(path, "CREATE TABLE recipes (name)")
    elif kind == "newer log":
        with sqlite_log(path):
            pass
        execute(path, "PRAGMA user_version = 99")
    else:
        path.write_text("x" if kind == "one byte" else "my diary\n" * 100)
    before = path.read_bytes()
    with pytest.raises(BadInput, match=r"file\.db is (not a Bunraku log|a log of format 99)"):
        sqlite_log(path)
    assert path.read_bytes() == before
    assert [p.name for p in Path().iterdir()] == ["file.db"]


def test_processes_that_start_together_share_one_new_log():
    with ThreadPoolExecutor() as pool:
        outcomes = list(
            pool.map(lambda n: cli_process("say", f"Number {n}.", "--voice", "none"), range(3))
        )
    assert [(outcome.status, outcome.err) for outcome in outcomes] == [(0, "")] * 3
    texts = sorted(message["text"] for message in cli("history", "--json").messages())
    assert texts == ["Number 0.", "Number 1.", "Number 2."]


def test_log_off_writes_nothing():
    assert cli("say", "Hello.", "--log", "off", "--voice", "none").status == 0
    assert list(Path().iterdir()) == []
