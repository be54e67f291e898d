import pytest

from kg.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Models lack this capability.", "We call it drift."],
        ["It gains 4.2%.", "However, it is slow."],
        ["We study large models (LLMs).", "LLMs are costly.", "A remedy exists."],
        ["Does it scale?", "In short, yes."],
        ["We call it “drift.”", "Our method removes it."],
        ["It runs on GPT-4.", "The code is public."],
        ["We use ASP.NET and Node.js with Character.AI data."],
        ["J.Smith has a Ph.D in it, and scores 3.5 in the U.S.A today."],
        ["See https://example.org/Zed.Net/Main.Page/x for code, e.g.The list."],
    ],
)
def test_sentences_are_split_where_the_space_between_them_is_missing(sentences):
    assert [each.text for each in split_sentences("".join(sentences))] == sentences
