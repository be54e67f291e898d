import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.text import plain_text, tex_to_text

PIECES = [
    "\\",
    "{",
    "}",
    "$",
    "^",
    "_",
    "%",
    "&",
    " ",
    "\n",
    "a",
    "1",
    "&amp;",
    "&#0;",
    "&#xD800;",
    "<b>",
    "\\frac",
]
PIECES += [
    "\\textbf",
    "\\url",
    "\\begin",
    "\\end",
    "\\sqrt",
    "\\'",
    "\\href",
    "[",
    "\ud800",
    "\x00",
    "é",
    "\\verb",
]
markup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("given_text", "plain"),
    [
        (r"gains of 5\% on \textbf{all} sets", "gains of 5% on all sets"),
        (r"the $F_1$ score with $\alpha$", "the F1 score with α"),
        (r"na\"ive caf\'{e} {\em indeed}", "naïve café indeed"),
        (r"see \url{https://example.org/a_b}", "see https://example.org/a_b"),
        (r"our \ourmodel is fast", "our ourmodel is fast"),
        ("Q&amp;amp;A <i>is</i><br/>e\ufb03cient", "Q&A is efficient"),
        ("soft\u00adhyphen\u200b \n\t end", "softhyphen end"),
    ],
)
def test_markup_becomes_plain_text(given_text, plain):
    assert plain_text(given_text) == plain


@pytest.mark.parametrize(
    "prose", ["costs $50 and $60", "5% of {a, b}", "a <bos> token, a < b > c", r"C:\data", "R&D"]
)
def test_prose_that_looks_like_markup_stays(prose):
    assert plain_text(prose) == prose


@given(markup | st.text())
def test_any_text_becomes_one_storable_line(text):
    plain = plain_text(text)
    assert plain.encode().decode() == " ".join(plain.split())
    assert "\x00" not in plain


@given(st.lists(st.text("abcXYZ019.,()-%é", min_size=1), max_size=20))
def test_plain_words_pass_unchanged(words):
    assert plain_text("  ".join(words)) == " ".join(words)


@given(markup)
def test_broken_tex_still_gives_text(tex):
    assert isinstance(tex_to_text(tex), str)
