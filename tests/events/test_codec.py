import json
from typing import get_args

import attrs
import pytest

from bunraku.errors import BadInput
from bunraku.events import codec
from bunraku.events.entry import Event
from bunraku.events.inputs import StatusReported


@pytest.mark.parametrize("kind", get_args(Event))
def test_every_event_is_frozen_and_has_a_versioned_topic(kind):
    assert codec.kind_of(codec.topic_of(kind)) is kind
    assert codec.topic_of(kind).rpartition(".")[2].isdigit()
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        object.__new__(kind).anything = 1


def test_an_old_topic_is_read_through_its_upcasters(monkeypatch):
    renamed = ("status-reported.1", lambda fields: {"status": fields["state"]})
    monkeypatch.setitem(codec.UPCASTERS, "state-told.2", renamed)
    monkeypatch.setitem(
        codec.UPCASTERS, "state-told.1", ("state-told.2", lambda f: {"state": f["s"]})
    )
    state = json.dumps({"tick": 1, "wall_ms": 2, "author": "outside", "event": {"s": "chat"}})
    assert codec.decode("state-told.1", state.encode(), None).event == StatusReported("chat")


def test_an_event_from_a_newer_version_is_refused_by_name():
    with pytest.raises(BadInput, match=r"status-reported\.9.*newer"):
        codec.decode("status-reported.9", b"{}", None)
