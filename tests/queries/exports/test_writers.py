import csv
import io
import json
import re
import shutil
import subprocess

import bibtexparser
import networkx
import pytest
from markdown_it import MarkdownIt
from pylatexenc.latex2text import LatexNodes2Text

from kgctl.jobs.corrections import show_paper
from kgctl.jobs.export import ExportFormat, export_text
from kgctl.jobs.importing import import_graph
from queries.exports.tex import escape
from queries.records import Answer, Family, Hit, Query
from tests.support import claim, fill_store, prediction

ODD = r"[x](y) <b>a|b</b> *c* `d` \input{e} } 5% & $f_1^2$ #1 ~ @misc{g, &amp; ]]> \\"
PLAIN = "Back-translation improves BLEU by +2 points over the Transformer, and reduces latency."
AWKWARD = f"=SUM(A1)\x1b[2J\n{ODD} improves the accuracy."


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return fill_store(
        tmp_path_factory.mktemp("home"),
        prediction(
            "a",
            PLAIN,
            claim(PLAIN, "Back-translation", "BLEU", amount="+2 points", baseline="the Transformer"),
            ("Back-translation", "latency", "negative"),
            tasks=["Unsupervised Machine Translation"],
            authors=("Müller, Jörg", "Research and Development", "a, b, c, d,"),
            citation_key="Key",
            published_in="Proceedings of ACL",
            url="https://example.org/a_(b) {c}",
        ),
        prediction(
            "b",
            AWKWARD,
            (AWKWARD.partition(" improves")[0], "accuracy"),
            title=ODD,
            citation_key="key",
            url="javascript:void(0)",
            source="semantic-scholar",
        ),
        prediction(
            "c, {%}", PLAIN, ("Back-translation", "BLEU"), title="中文 α", year=None, doi="10.1/{a}_%"
        ),
        prediction("d", "This paper claims nothing."),
    )


@pytest.fixture(scope="module")
def answer(home):
    def hit(paper_id, score):
        found = show_paper(paper_id, home=home)
        return Hit(mechanism=found.mechanisms[0], paper=found.paper, score=score, evidence="")

    hits = (hit("b", 0.9), hit("a", 0.8))
    families = (
        Family(name=ODD, papers=1, hits=hits[:1]),
        Family(name="augmentation", papers=1, hits=hits[1:]),
    )
    return Answer(query=Query(question=ODD), hits=hits, families=families)


def test_csv_has_a_row_a_mechanism_and_no_formula(home):
    rows = list(csv.DictReader(io.StringIO(export_text("csv", home=home))))
    assert [row["effect"] for row in rows] == ["BLEU", "latency", "accuracy", "BLEU"]
    assert (rows[0]["amount"], rows[0]["evidence"], rows[0]["year"]) == ("'+2 points", PLAIN, "2021")
    assert rows[2]["operation"] == f"'=SUM(A1)\ufffd[2J {ODD}"
    assert not any(cell.startswith(tuple("=+-@\t\r")) for row in rows for cell in row.values())


def test_markdown_renders_text_as_text(home):
    tokens = MarkdownIt().enable("table").parse(export_text("markdown", home=home))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "link_open", "link_close"}
    assert sum(token.type == "td_open" for token in tokens) == 4 * 9
    assert f"{ODD} (2021)" in [child.content for child in inline]
    links = {child.attrs["href"] for child in inline if child.type == "link_open"}
    assert links == {"https://example.org/a_%28b%29%20%7Bc%7D", "https://doi.org/10.1/%7Ba%7D_%25"}


def test_every_citation_resolves(home):
    document, entries = export_text("latex", home=home), export_text("bibtex", home=home)
    library = bibtexparser.parse_string(entries)
    keys = [entry.key for entry in library.entries]
    assert not library.failed_blocks
    assert re.findall(r"\\cite\{(.*?)\}", document) == [keys[0], *keys]
    assert (keys[0], len({key.lower() for key in keys})) == ("Key", 3)
    assert entries.partition("% Includes")[0] in document
    assert "\\input" not in document


def test_latex_escapes_read_back_as_the_text():
    text = r"\input 5% & $f_1$ #1 <é> α ≤"
    assert LatexNodes2Text().latex_to_text(escape(text)) == text
    assert escape("中}") == r"{[U+4E2D]}\textbraceright{}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, which is optional")
def test_latex_compiles(home, answer, tmp_path):
    symbols = escape("".join(map(chr, range(32, 0x2300, 1))).translate(dict.fromkeys(range(0x400, 0x2000))))
    document = export_text("latex", answer=answer, home=home)
    (tmp_path / "a.tex").write_text(document.replace("\\end{longtable}", f"\\end{{longtable}}{symbols}"))
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "a"]
    for command in (latex, ["bibtex", "a"], latex, latex):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1000:]
    assert "undefined" not in done.stdout


def test_graphml_holds_the_graph(home):
    graph = networkx.parse_graphml(export_text("graphml", home=home))
    labels = dict(graph.nodes(data="label"))
    edges = {(labels[one], relation, labels[two]) for one, two, relation in graph.edges(data="relation")}
    assert edges >= {
        ("Back-translation", "POSITIVE", "BLEU"),
        ("Back-translation", "NEGATIVE", "latency"),
        ("Unsupervised Machine Translation", "EVALUATED_BY", "BLEU"),
        ("Unsupervised Machine Translation", "SUBTASK_OF", "Machine Translation"),
        ("Paper a", "REPORTS", "Back-translation → BLEU"),
        ("Back-translation → BLEU", "FOR_TASK", "Unsupervised Machine Translation"),
    }
    kinds = [kind for _, kind in graph.nodes(data="kind")]
    assert [kinds.count(kind) for kind in ("Paper", "Mechanism", "Operation", "Effect")] == [4, 4, 2, 3]
    assert ODD in labels.values()


def test_an_answer_keeps_its_order_scores_and_families(home, answer):
    rows = csv.DictReader(io.StringIO(export_text("csv", answer=answer, home=home)))
    found = [(row["paper_id"], row["effect"], row["score"], row["family"]) for row in rows]
    assert found == [("b", "accuracy", "0.9", ODD), ("a", "BLEU", "0.8", "augmentation")]
    assert "\n## augmentation\n" in export_text("md", answer=answer, home=home)


def test_an_answer_imports_as_whole_papers(home, answer, tmp_path):
    text = export_text("jsonl", answer=answer, home=home)
    assert [len(json.loads(line)["mechanisms"]) for line in text.splitlines()] == [1, 1]
    (tmp_path / "answer.jsonl").write_text(text, encoding="utf-8")
    import_graph(tmp_path / "answer.jsonl", home=tmp_path)
    assert show_paper("a", home=tmp_path) == show_paper("a", home=home)


@pytest.mark.parametrize("format", ExportFormat)
def test_every_format_credits_semantic_scholar_and_steers_no_terminal(home, format):
    text = export_text(format, home=home)
    assert "Includes data from Semantic Scholar" in text
    assert "\x1b" not in text
    assert "Semantic Scholar" not in export_text(format, answer=Answer(query=Query(effect="x")), home=home)
