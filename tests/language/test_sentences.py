import pytest
from hypothesis import given
from hypothesis import strategies as st

from bunraku.language.sentences import LONGEST_SENTENCE, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["你好！", "Let me check that."],
        ["Dr. Lee paid 3.50 for it.", "Really?!", "Yes."],
        ["她说：“好。”", "然后走了。"],
        ["Well... maybe not.", "See example.org/a.html?x=1 first."],
        ['"Stop!" she said.', "So did I.", "Then J. Smith left."],
    ],
)
def test_text_is_cut_where_a_reader_would_cut_it(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_chinese_needs_no_spaces_even_with_narrow_marks():
    assert split_sentences("好的!走吧。真的?对") == ["好的!", "走吧。", "真的?", "对"]


@given(st.text("ab 字。.!?,\n”3", max_size=700))
def test_no_letter_is_lost_and_no_sentence_is_too_long(text):
    sentences = split_sentences(text)
    assert [c for c in "".join(sentences) if c.isalnum()] == [c for c in text if c.isalnum()]
    assert all(0 < len(sentence) <= LONGEST_SENTENCE for sentence in sentences)
