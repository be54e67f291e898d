from hypothesis import given
from hypothesis import strategies as st

from kg.mechanisms import to_mechanisms
from kg.records import Claim, Direction, Paper, Span
from kgctl.web.rendering.highlight import evidence_pieces, pieces
from tests.support import claim


def mechanism(abstract, stated):
    return to_mechanisms(Paper(id="p", abstract=abstract), [stated])[0]


@given(st.text("ab 😀<.", min_size=1, max_size=30), st.data())
def test_pieces_spell_the_abstract_and_mark_exactly_the_spans(abstract, data):
    def span():
        start = data.draw(st.integers(0, len(abstract) - 1))
        return Span.of(abstract, start, data.draw(st.integers(start + 1, len(abstract))))

    operation, effect, amount = spans = span(), span(), span()
    stated = Claim(operation=operation, effect=effect, amount=amount, direction=Direction.POSITIVE)
    cut = pieces(abstract, [mechanism(abstract, stated)])
    assert "".join(piece.text for piece in cut) == abstract
    marked = [piece.role is not None for piece in cut for _ in piece.text]
    assert marked == [any(each.start <= at < each.end for each in spans) for at in range(len(abstract))]


def test_a_span_inside_another_still_shows():
    abstract = "Tuning on BLEU directly helps."
    cut = pieces(abstract, [mechanism(abstract, claim(abstract, "Tuning on BLEU directly", "BLEU"))])
    assert [piece.role for piece in cut] == ["operation", "effect", "operation", None]


def test_evidence_has_every_spans_sentence_and_marks_the_gaps():
    abstract = "We use mixup. It is old. We test on SQuAD. It raises F1. Code is free."
    cut = evidence_pieces(abstract, mechanism(abstract, claim(abstract, "mixup", "F1", dataset="SQuAD")))
    assert "".join(piece.text for piece in cut) == "We use mixup. … We test on SQuAD. It raises F1."
