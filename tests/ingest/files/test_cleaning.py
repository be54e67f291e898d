import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.files import clean_text
from ingest.files.cleaning.hyphens import rejoin_words
from ingest.files.records.papers import to_paper
from kg.records import Paper
from tests.ingest.files.samples import FIRST, SECOND, lines, table

SPANISH = "La poda del modelo reduce la latencia en un 40% sin pérdida en la exactitud del analizador."
CHINESE = "本文提出了一种新的剪枝方法，在不损失准确率的情况下将延迟降低了百分之四十。"


def paper(abstract=SECOND, **fields):
    return to_paper({"abstract": abstract, **fields}, "line 1", "table")


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        (
            "<jats:title>Abstract</jats:title><jats:sec id='s1'><jats:title>Aim</jats:title><jats:p>A "
            "<jats:italic toggle='yes'>b</jats:italic>.</jats:p></jats:sec>",
            "Aim: A b.",
        ),
        (
            '<div class="x"><h3>Aims:</h3><ol><li>A</li><li><a href="u?a>1">b;</a></li></ol></div>',
            "Aims: A. b;",
        ),
        ("&lt;p&gt;A &lt;i&gt;b&lt;/i&gt; &lt; c&lt;/p&gt;", "A b < c"),
        ("<math>\n <msup>\n <mi>n</mi>\n <mn>2</mn></msup></math> of 10<sup>-3</sup>", "n^2 of 10^-3"),
        ("<math><semantics><mi>k</mi><annotation encoding='tex'>k</annotation></semantics></math>", "k"),
        (
            "<alternatives><tex-math>$$k$$</tex-math><mml:math><mml:mi>k</mml:mi></mml:math></alternatives>",
            "k",
        ),
        ('<inline-formula><tex-math notation="LaTeX">$3\\times $</tex-math></inline-formula>', "3×"),
        (
            "$4.2$, $+1.5$, $12$\\%, $>$, $p < 0.05$, $$2.5$$, $10$-$20$",
            "4.2, +1.5, 12%, >, p < 0.05, 2.5, 10-20",
        ),
        ("\\(F_1\\) of \\(90\\%\\)", "F1 of 90%"),
        ("\\begin{itemize}\\item A \\item[Aim.] b\\end{itemize}", "A Aim: b"),
        ("cafÃ© â€“ MÃ¼ller", "café – Müller"),
    ],
)
def test_markup_becomes_plain_text(marked, plain):
    assert clean_text(marked) == plain


@pytest.mark.parametrize(
    "prose",
    ["$5-$10", "$50 and $60", "US$5 or US$6", "a <bos> token", "the <table> tag", "a < b > c", "<s>a</s>"],
)
def test_prose_that_looks_like_markup_stays(prose):
    assert clean_text(prose) == prose


PIECES = r"<math> </math> <msup> <p> <title> </title> <tex> </tex> $ \( \) \item a 1"


@given(st.lists(st.sampled_from(PIECES.split())))
def test_any_markup_becomes_one_line(pieces):
    plain = clean_text("".join(pieces))
    assert plain == " ".join(plain.split())


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("la-\ntency", "latency"),
        ("la- tency", "latency"),
        ("per-\n  formance", "performance"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("task- oriented", "task-oriented"),
        ("BERT-\nbased", "BERT-based"),
        ("GPT-\n4", "GPT-4"),
        ("pre- and post-editing", "pre- and post-editing"),
        ("two tools- namely", "two tools- namely"),
        ("Deep-\nGate, as DeepGate", "DeepGate, as DeepGate"),
        ("data-\nset, a data-set", "data-set, a data-set"),
    ],
)
def test_broken_words_are_rejoined_and_compounds_kept(broken, whole):
    assert rejoin_words(broken) == whole


@pytest.mark.parametrize(
    "template",
    [
        "{} © 2021 Elsevier B.V. All rights reserved.",
        "{} (C) 2020 The Authors. Published by Example Press.",
        "{} 2021 Elsevier B.V. All rights reserved.",
        "{} Copyright © 2019 by a Society.",
        "{} [ABSTRACT FROM AUTHOR] Copyright of A Journal is the property of Example Press.",
        "{} (PsycInfo Database Record (c) 2020 APA, all rights reserved)",
        "© 2019 Elsevier B.V.{}",
        "© 2019 IEEE. {}",
        "© 2019, Springer Nature Switzerland AG. All rights reserved. {}",
        "© 2018 Association for Computational Linguistics {}",
        "Abstract: {}",
        f"{{}} {SPANISH} {SPANISH}",
        f"{SPANISH} {SPANISH} {{}}",
        f"{{}}{CHINESE}{CHINESE}",
    ],
)
def test_notices_and_translations_are_dropped(template):
    assert paper(template.format(f"{SECOND} {FIRST}")).abstract == f"{SECOND} {FIRST}"


@pytest.mark.parametrize(
    "more",
    [
        "Copyright law limits the data.",
        "We compare (a) size, (b) speed and (c) 2019 results.",
        "It takes x1, ..., xn of any genre (news, tweets...) as input.",
        "Abstract meaning is kept.",
    ],
)
def test_the_authors_own_words_stay(more):
    for abstract in (f"{SECOND} {more}", f"{more} {SECOND}"):
        assert paper(abstract).abstract == abstract


@pytest.mark.parametrize("snippet", ["… {}", "{} We also …", "{} … which we … than the rest.", "... {} ..."])
def test_a_search_snippet_is_no_abstract(snippet):
    assert paper(snippet.format(SECOND)).reason == "search snippet, not an abstract"


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Retraction: Pruning"},
        {"title": "Retraction Note to: Pruning"},
        {"title": "Retraction notice to “Pruning”"},
        {"title": "Notice of Retraction Pruning"},
        {"title": "Retracted on March 3, 2022: Pruning"},
        {"title": "[Retracted] Pruning"},
        {"title": "RETRACTED ARTICLE: Pruning"},
        {"title": "Pruning (Retracted article. See vol. 5, pg. 1, 2020)"},
        {"title": "Pruning [Retracted]"},
        {"title": "Pruning", "is_retracted": "TRUE"},
        {"title": "Pruning", "Item Type": "article", "Publication Type": "Retracted Publication"},
        {"title": "Pruning", "type": "retraction"},
    ],
)
def test_retractions(read, fields):
    [skipped] = read(table([[*fields, "abstract"], [*fields.values(), SECOND]]))
    assert skipped.reason == "retracted"


@pytest.mark.parametrize("title", ["Retraction of beliefs in dialogue", "Retracted papers are still cited"])
def test_a_paper_about_retraction_stays(title):
    assert isinstance(paper(title=title, retracted="False"), Paper)


@pytest.mark.parametrize("save", [lines, lambda records: table([records[0], *(r.values() for r in records)])])
def test_one_latin_1_byte_garbles_no_record(read, save):
    abstract = f"{SECOND} It is naïve – in Zürich."
    content = save([{"title": "Café", "abstract": abstract}, {"title": "Ren@e", "abstract": SECOND}])
    first, second = read(content.encode().replace(b"@", b"\xe9"))
    assert (first.title, first.abstract, second.title) == ("Café", abstract, "Renée")
