"""The planner's first job: utterances into sentences, as their text arrives."""

from collections.abc import Iterator

from attrs import Factory, define, evolve

from bunraku.actors.drafts import Draft, hinted
from bunraku.events.decisions import MusingChanged, Sentence, SentencesAdded, UtteranceSplit
from bunraku.events.entry import Event
from bunraku.events.inputs import SoundSource, TextStreamed, UtteranceReceived
from bunraku.events.private import words
from bunraku.motion.direction import UNDIRECTED, Direction


@define
class Reading:
    """`leftovers` has, by utterance, the hints that came after its last sentence.

    A motion's id counts the host's messages alone, so re-simulation arrives at the same ids.
    """

    session_id: str
    slow: bool
    leftovers: dict[str, Direction] = Factory(dict)
    _drafts: dict[str, Draft] = Factory(dict)
    _utterances: int = 0
    _musing: bool = False

    def begin(self, utterance: UtteranceReceived, tick: int) -> UtteranceSplit:
        draft = self._draft(utterance)
        if utterance.open:
            self._drafts[utterance.utterance_id] = draft
            draft.heard_from(tick)
            # Streamed sound may begin before the first sentence is complete.
            streamed = utterance.source is SoundSource.STREAM
            return self._split(utterance, [draft.wordless()] if streamed else [], draft)
        sentences = [
            sentence for passage in utterance.passages for sentence in draft.whole(passage)
        ]
        self.leftovers[utterance.utterance_id] = hinted(UNDIRECTED, draft.reader.leftover)
        return self._split(utterance, sentences, draft)

    def extend(self, piece: TextStreamed, tick: int) -> Iterator[SentencesAdded]:
        if draft := self._drafts.get(piece.utterance_id):
            sentences = draft.feed(words(piece.text), tick, final=piece.final)
            if piece.final:
                yield self._closed(piece.utterance_id, sentences, abandoned=False)
            elif sentences:
                yield SentencesAdded(piece.utterance_id, tuple(sentences))

    def wake(self, tick: int) -> Iterator[SentencesAdded]:
        for utterance_id, draft in list(self._drafts.items()):
            if draft.give_up_tick is not None and draft.give_up_tick <= tick:
                yield self._closed(utterance_id, draft.feed("", tick, final=True), abandoned=True)
            elif draft.release_tick is not None and draft.release_tick <= tick:
                yield SentencesAdded(utterance_id, tuple(draft.release()))

    def salvage(self, event: object) -> Iterator[Event]:
        """After reading raised: the text is cut anywhere, and every stream is given up."""
        if isinstance(event, UtteranceReceived):
            draft = self._draft(event)
            text = " ".join(words(passage.text) for passage in event.passages)
            yield self._split(evolve(event, open=False), draft.unread(text), draft)
        for utterance_id in list(self._drafts):
            yield self._closed(utterance_id, [], abandoned=True)

    def expect_sound(self, utterance_id: str) -> Iterator[SentencesAdded]:
        if (draft := self._drafts.get(utterance_id)) and not draft.count:
            yield SentencesAdded(utterance_id, (draft.wordless(),))

    def heard_from(self, utterance_id: str, tick: int, *, paused: bool) -> None:
        if draft := self._drafts.get(utterance_id):
            draft.heard_from(tick)
            draft.give_up_tick = None if paused else draft.give_up_tick

    def drop(self, utterance_id: str) -> Direction:
        self._drafts.pop(utterance_id, None)
        return self.leftovers.pop(utterance_id, UNDIRECTED)

    def musings(self) -> Iterator[MusingChanged]:
        if self._musing != any(draft.musing for draft in self._drafts.values()):
            self._musing = not self._musing
            yield MusingChanged(self._musing)

    @property
    def wake_ticks(self) -> list[int | None]:
        return [t for d in self._drafts.values() for t in (d.give_up_tick, d.release_tick)]

    def _draft(self, utterance: UtteranceReceived) -> Draft:
        direction = next((passage.direction for passage in utterance.passages), UNDIRECTED)
        sounds = utterance.source is not SoundSource.VOICE
        return Draft(f"{self.session_id}-{self._utterances + 1}", self.slow, sounds, direction)

    def _split(
        self, utterance: UtteranceReceived, sentences: list[Sentence], draft: Draft
    ) -> UtteranceSplit:
        self._utterances += 1
        return UtteranceSplit(
            utterance.utterance_id,
            (*sentences, *([] if utterance.open else draft.for_bare_sound())),
            utterance.source,
            utterance.host_clock,
            utterance.open,
        )

    def _closed(
        self, utterance_id: str, sentences: list[Sentence], *, abandoned: bool
    ) -> SentencesAdded:
        draft = self._drafts.pop(utterance_id)
        self.leftovers[utterance_id] = hinted(UNDIRECTED, draft.reader.leftover)
        every = (*sentences, *draft.for_bare_sound())
        return SentencesAdded(utterance_id, every, final=True, abandoned=abandoned)
