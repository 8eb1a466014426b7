"""What every kind of log promises."""

import numpy as np
import pytest

from bunraku.errors import CheckFailed
from bunraku.events.decisions import MouthShaped
from bunraku.events.entry import Entry
from bunraku.events.inputs import Passage, UtteranceReceived
from bunraku.events.private import Private
from bunraku.motion.clip import Clip
from bunraku.motion.pose import Channel
from bunraku.store.memory import memory_log
from bunraku.store.sqlite import sqlite_log


@pytest.fixture(params=["memory", "sqlite"])
def log(request, tmp_path):
    awkward = tmp_path / "记录 #1 100%" / "mode=memory.sqlite"
    with memory_log() if request.param == "memory" else sqlite_log(awkward) as opened:
        yield opened


def said(text):
    return Entry(3, 1000, "outside", UtteranceReceived("u", (Passage(Private(text)),)))


def test_entries_come_back_in_order_with_their_texts_and_clips(log):
    clip = Clip.quantize({Channel.MOUTH_OPEN: np.linspace(0, 1, 9)})
    entries = [said(f"'); DROP TABLE texts; 第{n}句") for n in range(1200)]
    entries.append(Entry(4, 1001, "lip-sync", MouthShaped("m", clip, 4, 9)))
    log.append("s", 1, entries)
    assert list(log.read("s")) == list(enumerate(entries, 1))
    ((version, last),) = log.read("s", 1201)
    assert (version, last.event.clip.steps.tolist()) == (1201, clip.steps.tolist())


def test_a_version_that_is_taken_fails_the_whole_batch_and_its_texts(log):
    log.append("s", 2, [said("first")])
    batch = [said("second"), said("third")]
    with pytest.raises(CheckFailed):
        log.append("s", 1, batch)
    assert len(log.follow(1)) == 1
    assert log.text(batch[0].event.passages[0].text.ref) is None


def test_following_sees_all_streams_in_the_order_of_their_commits(log):
    for stream, version in (("a", 1), ("b", 1), ("a", 2)):
        log.append(stream, version, [said("x")])
    places = [place for place, _, _ in log.follow(1)]
    assert [place[1:] for place in places] == [("a", 1), ("b", 1), ("a", 2)]
    assert [place for place, _, _ in log.follow(places[0].position + 1, 1)] == [places[1]]


def test_a_missing_event_is_noticed(log):
    log.append("s", 1, [said("x")])
    log.append("s", 3, [said("y")])
    with pytest.raises(CheckFailed, match="event 2: it is missing"):
        list(log.read("s"))
