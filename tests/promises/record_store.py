"""Builds a small home from the invented examples, with everything that a user can put in one."""

import tempfile
from pathlib import Path

import kgctl
from tests.promises.running import CHECKOUT, read_json, run, to_lines

EXAMPLES = read_json(CHECKOUT / "kgctl/examples/abstracts.jsonl")
_AUTHORS = ["Okafor, Adaeze", "Lindström, Bo"]
_ANTHOLOGY = """<collection id="2021.invented"><volume id="1">
<meta><booktitle>Proceedings of an Invented Workshop</booktitle><year>2021</year><venue>ws</venue></meta>
<paper id="1"><title>{title}</title><author><first>Ada</first><last>Quill</last></author>
<abstract>{abstract}</abstract><bibkey>quill-2021-plan</bibkey></paper></volume></collection>"""


def _ingest(home, records, *options):
    # From stdin, because the store keeps the path of a file.
    run("ingest", "-", "--home", home, *options, stdin=to_lines(records))


def _first(paper_id, home):
    return kgctl.show_paper(paper_id, home=home).mechanisms[0].id


def _add_papers(home):
    published = EXAMPLES[0] | {"authors": _AUTHORS, "doi": "10.5555/invented.1", "venue": "acl"}
    # Offsets count code points, which these characters tell apart from bytes and UTF-16 units.
    astral = EXAMPLES[11] | {"abstract": "We set 𝛼 ≤ ½ in a naïve tagger. " + EXAMPLES[11]["abstract"]}
    _ingest(home, [published, *EXAMPLES[1:3]], "--collection", "thesis")
    _ingest(home, [EXAMPLES[2], astral], "--collection", "Lesegruppe Köln")
    _ingest(home, [*EXAMPLES[3:8], EXAMPLES[10], EXAMPLES[12], EXAMPLES[13], EXAMPLES[-1]])
    preprint = {"id": "preprint-01", "arxiv_id": "2101.99999", "url": "https://papers.example/1"}
    _ingest(home, [EXAMPLES[0] | preprint | {"authors": _AUTHORS, "citation_key": "okafor21"}])
    # A record with no abstract stays out of sight until another brings one.
    bare = {"title": "A Bare Reference", "doi": "10.5555/invented.2", "authors": ["Bare, Bea"], "year": 2017}
    _ingest(home, [EXAMPLES[3], bare])


def _stack_on_one_claim(home):
    first = _first("invented-02", home)
    kgctl.edit_mechanism(first, direction="other", note="No “change” is stated.", home=home)
    kgctl.edit_mechanism(first, amount="0.8", baseline="", dataset="WMT17", home=home)
    mistake = kgctl.edit_mechanism(first, direction="negative", home=home)
    moved = kgctl.edit_mechanism(first, operation="a decoding method", home=home)
    kgctl.undo_correction(mistake.id, home=home)
    kgctl.edit_mechanism(moved.mechanism_id, effect="rare technical terms", trigger="rewards", home=home)


def _stack_on_one_task_list(home):
    kgctl.set_tasks("invented-03", ["Machine Translation", "Language Modelling"], note="Both.", home=home)
    kgctl.set_tasks("invented-03", add=["Coreference Resolution"], home=home)
    mistake = kgctl.set_tasks("invented-03", ["Question Answering"], home=home)
    kgctl.undo_correction(mistake.id, home=home)
    kgctl.set_tasks("invented-03", remove=["Language Modelling"], home=home)


def _correct(home):
    kgctl.reject_mechanism(_first("invented-04", home), note="Describes the baseline.", home=home)
    kgctl.set_tasks("invented-05", [], home=home)
    kgctl.edit_mechanism(_first("invented-12", home), dataset="", amount="4.2", home=home)
    kgctl.set_tasks("okafor21", add=["Data Augmentation"], home=home)
    added = kgctl.add_mechanism(
        "invented-03",
        operation="recurrent paragraph memory",
        effect="pronouns and ellipsis",
        direction="positive",
        trigger="resolves",
        amount="1.6",
        baseline="a sentence-level Transformer",
        dataset="IWSLT Chinese-English",
        home=home,
    )
    kgctl.edit_mechanism(added.mechanism_id, direction="other", home=home)
    added = kgctl.add_mechanism(
        "invented-06", operation="typing errors", effect="loss", direction="negative", home=home
    )
    kgctl.reject_mechanism(added.mechanism_id, home=home)


def _correct_then_change_the_paper(home):
    """One correction loses its words, one has to follow them, and one follows its paper to a new id."""
    kgctl.edit_mechanism(_first("invented-07", home), amount="28", baseline="", home=home)
    kgctl.add_mechanism("invented-07", operation="beam search", effect="facts", direction="other", home=home)
    _ingest(home, [EXAMPLES[6] | {"abstract": EXAMPLES[6]["abstract"].replace("facts", "many things")}])
    kgctl.edit_mechanism(_first("invented-08", home), amount="1.9", home=home)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "2021.invented.xml").write_text(_ANTHOLOGY.format(**EXAMPLES[7]), "utf-8")
        run("ingest", "--year", 2021, "--anthology", folder, "--home", home)


def build_home(home):
    """Returns the id of the last correction, which is undone."""
    _add_papers(home)
    _stack_on_one_claim(home)
    _stack_on_one_task_list(home)
    _correct(home)
    _correct_then_change_the_paper(home)
    kgctl.remove_papers(["invented-14"], home=home)
    kgctl.reject_mechanism(_first("invented-13", home), home=home)
    last = kgctl.undo_correction(home=home)
    kgctl.ask("how to improve BLEU", home=home)  # brings the saved index up to date
    return last.id
