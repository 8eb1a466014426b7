"""The mouth from sound alone, on signals made here."""

import subprocess
import sys
import tracemalloc
from importlib import resources
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bunraku.speech.mouth import Mouth, MouthStream, read_mouth
from bunraku.speech.phoneme import Phoneme

RATE = 16_000
BURSTS_S = ((0.5, 0.8), (1.3, 2.1), (2.5, 2.65))


def hiss(seconds, level, rate=RATE):
    return np.random.default_rng(0).normal(0, level, round(seconds * rate)).astype(np.float32)


def tone(seconds, level, rate=RATE, hertz=220):
    moments = np.arange(round(seconds * rate)) / rate
    return (level * np.sin(2 * np.pi * hertz * moments)).astype(np.float32)


def in_bursts(samples, rate=RATE):
    moments = np.arange(len(samples)) / rate
    return samples * np.any([(a <= moments) & (moments < b) for a, b in BURSTS_S], 0)


def assert_well_formed(mouth, samples, rate):
    ticks = -(-len(samples) * 60 // rate) + 1
    assert mouth.opening.shape == mouth.shape.shape == (ticks,)
    assert mouth.vowels.shape == (ticks, 5)
    assert mouth.opening.dtype == mouth.shape.dtype == mouth.vowels.dtype == np.float64
    assert ((mouth.opening >= 0) & (mouth.opening <= 1)).all()
    assert (np.abs(mouth.shape) <= 1).all()
    assert (mouth.vowels >= 0).all()
    np.testing.assert_allclose(mouth.vowels.sum(1), mouth.opening, atol=1e-9)


@pytest.mark.parametrize("level", [0, 1e-4, 1e-3, 3e-3])
def test_silence_and_faint_noise_leave_the_mouth_at_rest(level):
    mouth = read_mouth(hiss(3, level), RATE)
    assert mouth.opening.max() <= 0.02
    assert np.abs(mouth.shape).max() <= 0.02


def test_faint_noise_after_digital_silence_leaves_the_mouth_shut():
    assert read_mouth(in_bursts(hiss(3, 1e-3)), RATE).opening.max() <= 0.05


def test_room_noise_after_a_codec_delay_leaves_the_mouth_shut():
    assert read_mouth(np.pad(hiss(2, 0.006), (1105, 0)), RATE).opening.max() <= 0.1


@pytest.mark.parametrize("rate", [8000, 22_050, 96_000])
@pytest.mark.parametrize("level", [0.3, 0.03])
@pytest.mark.parametrize("source", [tone, hiss])
def test_bursts_open_the_mouth_on_time(source, level, rate):
    opening = read_mouth(in_bursts(source(3, level, rate), rate), rate).opening
    crossings = (np.flatnonzero(np.diff(opening > 0.4)) + 0.5) / 60
    assert crossings == pytest.approx(np.ravel(BURSTS_S), abs=0.025)


@pytest.mark.parametrize("hertz", [110, 440, 1000, 3000])
def test_an_unbroken_tone_holds_the_mouth_open(hertz):
    assert read_mouth(tone(4, 0.3, hertz=hertz), RATE).opening[3:-3].min() > 0.5


@pytest.mark.parametrize("rate", [1000, 8000, 11_025, 44_100])
@pytest.mark.parametrize("count", [0, 1, 400])
def test_any_length_at_any_rate_gives_a_tick_for_each_sixtieth(count, rate):
    samples = hiss(1, 0.1)[:count]
    assert_well_formed(read_mouth(samples, rate), samples, rate)
    assert_well_formed(read_mouth(samples, rate, text="a"), samples, rate)


def test_broken_samples_do_not_spread():
    samples = in_bursts(tone(3, 0.3))
    samples[[100, 200, 300, 400]] = np.nan, np.inf, -np.inf, 1e30
    mouth = read_mouth(samples, RATE)
    assert_well_formed(mouth, samples, RATE)
    assert mouth.opening[100] > 0.5


def test_stereo_and_a_rate_of_zero_are_refused_by_name():
    with pytest.raises(ValueError, match="one channel"):
        read_mouth(np.zeros((100, 2), np.float32), RATE)
    with pytest.raises(ValueError, match="sample rate"):
        MouthStream(0)


@settings(max_examples=25, deadline=None)
@given(st.sampled_from([8000, 22_050, 44_100]), st.lists(st.floats(0, 1), max_size=30))
def test_a_stream_does_not_depend_on_how_the_sound_is_cut(rate, cuts):
    samples = in_bursts(tone(2.2, 0.2, rate), rate) + hiss(2.2, 0.01, rate)
    edges = [0, *sorted(int(cut * len(samples)) for cut in cuts), len(samples)]
    stream = MouthStream(rate)
    pieces = [stream.feed(samples[a:b]) for a, b in pairwise(edges)]
    streamed, whole = Mouth.join([*pieces, stream.finish()]), read_mouth(samples, rate)
    for name in ("opening", "shape", "vowels"):
        np.testing.assert_allclose(getattr(streamed, name), getattr(whole, name), 0, 1e-6)


def test_a_stream_is_at_most_a_quarter_second_behind():
    samples, stream, ticks = hiss(1.5, 0.1), MouthStream(RATE), 0
    for end in range(16, len(samples), 16):
        ticks += len(stream.feed(samples[end - 16 : end]).opening)
        assert end / RATE - ticks / 60 <= 0.25


def test_a_stream_lets_its_caller_reuse_one_buffer():
    samples, stream, buffer = in_bursts(tone(1, 0.3)), MouthStream(RATE), np.empty(100, np.float32)
    pieces = []
    for piece in samples.reshape(-1, 100):
        buffer[:] = piece
        pieces.append(stream.feed(buffer))
    opening = Mouth.join([*pieces, stream.finish()]).opening
    np.testing.assert_allclose(opening, read_mouth(samples, RATE).opening, 0, 1e-6)


def test_a_stream_keeps_nothing_that_grows():
    second, stream, held = hiss(1, 0.1), MouthStream(RATE), []
    tracemalloc.start()
    for _ in range(40):
        stream.feed(second)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] - held[9] < 25_000


def test_a_finished_stream_takes_no_more():
    stream = MouthStream(RATE)
    stream.finish()
    assert len(stream.finish().opening) == 0
    with pytest.raises(ValueError, match="finished"):
        stream.feed(hiss(1, 0.1))


def test_phoneme_times_close_round_and_spread_the_lips():
    labels = ["a", "m", "iː", "t", "u", "pʰ", "e", "o"]
    phonemes = [Phoneme(label, i / 5, (i + 1) / 5) for i, label in enumerate(labels)]
    mouth = read_mouth(tone(1.6, 0.3), RATE, phonemes=phonemes)
    a, m, i, t, u, p, e, o = range(6, 96, 12)
    assert mouth.opening[[m, p]].max() < 0.02 < 0.15 < mouth.opening[t] < 0.8 < mouth.opening[a]
    assert mouth.shape[u] < -0.5 < 0.5 < mouth.shape[i]
    assert mouth.vowels[[i, u, e, o]].argmax(1).tolist() == [1, 2, 3, 4]


def test_a_closure_shorter_than_a_tick_still_shows():
    phonemes = [Phoneme("a", 0, 0.503), Phoneme("b", 0.503, 0.513), Phoneme("a", 0.513, 1)]
    assert read_mouth(tone(1, 0.3), RATE, phonemes=phonemes).opening[29:33].min() < 0.1


def test_phonemes_do_not_open_a_silent_mouth():
    assert read_mouth(hiss(1, 0), RATE, phonemes=[Phoneme("a", 0, 1)]).opening.max() == 0


def test_phonemes_that_make_no_sense_leave_the_sound_in_charge():
    samples = in_bursts(tone(3, 0.3))
    odd = [("?", 0, 3), ("", 0, 3), ("m", 2, 1), ("m", np.nan, 1), ("m", -9, -8), ("m", 9, 1e300)]
    mouth = read_mouth(samples, RATE, phonemes=[Phoneme(*p) for p in odd])
    np.testing.assert_allclose(mouth.opening, read_mouth(samples, RATE).opening, 0, 1e-6)


@pytest.mark.parametrize("source", [tone, hiss])
@pytest.mark.parametrize("text", ["Hi, I am Bob.", "你好", "a", "🙂", "word " * 9000], ids=len)
def test_a_text_is_ignored_when_the_sound_is_not_speech(source, text):
    samples = in_bursts(source(3, 0.2))
    mouth = read_mouth(samples, RATE, text=text)
    assert mouth.words == ()
    np.testing.assert_allclose(mouth.opening, read_mouth(samples, RATE).opening, 0, 1e-6)


def test_the_weights_stay_small():
    assert len((resources.files("bunraku.speech.mouth") / "weights.npz").read_bytes()) < 200_000


def test_importing_does_not_load_the_pinyin_dictionaries():
    check = "import sys, bunraku.speech.mouth; sys.exit('pypinyin' in sys.modules)"
    root = resources.files("bunraku") / ".."
    assert subprocess.run([sys.executable, "-c", check], cwd=str(root)).returncode == 0
