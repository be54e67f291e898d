import numpy as np

from queries.index.embedding import embed, embed_in_bulk

TEXTS = ["BLEU", "word error rate", "Named Entity Recognition", "Tagged back-translation for rare languages"]


def test_it_agrees_with_sentence_transformers():
    reference = embed_in_bulk(TEXTS, "cpu")
    vectors = embed(TEXTS)
    assert (vectors * reference).sum(axis=1).min() > 0.98
    assert np.abs(vectors @ vectors.T - reference @ reference.T).max() < 0.05


def test_a_vector_depends_on_its_text_alone():
    assert np.array_equal(embed(TEXTS * 20)[1], embed(TEXTS[1:2])[0])
