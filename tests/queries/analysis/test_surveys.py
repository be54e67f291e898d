import csv
import io
import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from rich.console import Console

import kgctl
from kg.records import Paper
from kg.store.papers import save_papers
from kgctl.cli.text.survey import print_table
from kgctl.jobs.analysis import run_comparison, run_survey, write_survey
from kgctl.jobs.home import open_store
from queries.analysis.surveys.as_json import comparison_json
from queries.analysis.surveys.periods import chart_periods, percentage, periods_of, thin_years
from queries.analysis.surveys.shifts import notes_beside, shifts
from queries.options import build_query
from queries.records import OutcomeCounts
from tests.support import claim, fill_store, prediction
from tests.support import kgctl as command
from tests.surveying import FASTER, against, fill_surveyed, paper

UNTALLIED = (
    "Counted, but in no tally on the topic: 1 paper where it is mentioned and only performance is claimed."
)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return fill_surveyed(tmp_path_factory.mktemp("surveyed"))


@pytest.fixture(scope="module")
def searcher(graph):
    return kgctl.Searcher(graph)


def families(searcher, topic=None, **options):
    return {each.name: each for each in run_survey(searcher, build_query(topic, **options)).families}


def sizes(searcher, topic=None, **options):
    return {name: each.papers for name, each in families(searcher, topic, **options).items()}


def compared(searcher, first, second=None, **options):
    return comparison_json(run_comparison(searcher, first, second, build_query(**options)))


def exported(searcher, format, topic="latency"):
    out = io.StringIO()
    return write_survey(searcher, build_query(topic), out, format), out.getvalue()


def test_every_paper_is_in_one_family_and_the_largest_come_first(searcher):
    found = sizes(searcher, "how to reduce latency")
    assert found == {
        "Knowledge Distillation": 24,
        "Pruning": 3,  # with the one that is slower
        "Quantization": 1,  # and not the multi-task learning that it names first
        "Other methods": 1,
        "Early Exit": 1,
    }
    assert list(found.values()) == [24, 3, 1, 1, 1]


def test_years_are_counts_and_shares_of_the_papers_held(searcher):
    survey = run_survey(searcher, build_query("latency"))
    distillation, pruning = survey.families[:2]
    assert survey.held_by_year == {2020: 13, 2021: 23, 2024: 2, None: 1}
    assert distillation.by_year == {2020: 12, 2021: 12}
    assert distillation.share_by_year == {2020: 12 / 13, 2021: 12 / 23}
    assert pruning.by_year == {2021: 2, None: 1}
    assert survey.without_claim == ("claimless",)
    assert families(searcher, "latency", venue="acl")["Pruning"].share_by_year == {2021: 1.0}


@pytest.mark.parametrize("topic", ["latency", "machine translation", "rhyme and distillation"])
def test_one_year_alone_has_the_counts_of_its_column(searcher, topic):
    whole = families(searcher, topic)
    assert whole
    for year in (2020, 2021):
        column = {name: each.by_year[year] for name, each in whole.items() if year in each.by_year}
        assert sizes(searcher, topic, year=year) == column


def test_outcomes_on_the_topic_and_on_other_metrics_are_apart(searcher):
    found = families(searcher, "latency")
    assert found["Pruning"].outcomes == OutcomeCounts(better=2, worse=1)
    assert found["Pruning"].other_outcomes == OutcomeCounts(worse=1)
    assert found["Knowledge Distillation"].other_outcomes == OutcomeCounts(preserved=1)
    assert found["Early Exit"].outcomes == OutcomeCounts()  # better "performance" is no gain in latency
    assert found["Early Exit"].other_outcomes == OutcomeCounts(better=1)


def test_a_note_counts_the_papers_that_are_in_no_tally(searcher):
    assert run_survey(searcher, build_query("latency")).notes[-1] == UNTALLIED


def test_the_paper_with_an_amount_is_quoted_first(searcher):
    family = families(searcher, "latency")["Knowledge Distillation"]
    assert [hit.paper.id for hit in family.best] == list(family.paper_ids[:3])
    assert family.best[0].evidence == "Self-distillation reduces latency by 40%."


def test_a_topic_is_not_one_of_its_own_families(searcher):
    assert sizes(searcher, "distillation") == {"No further method": 23, "Self-Distillation": 1}
    assert sizes(searcher, "RAG") == {"No further method": 1, "Reranking": 1}
    assert sizes(searcher, task="RAG") == {"Other methods": 1, "Reranking": 1}
    assert sizes(searcher, "model compression") == {
        "Knowledge Distillation": 24,
        "Pruning": 3,
        "Quantization": 2,
    }


def test_a_metric_to_keep_leaves_papers_out_and_says_so(searcher):
    survey = run_survey(searcher, build_query("latency", keep="BLEU", without="distillation"))
    assert set(survey.paper_ids) == {"prune-slow", "prune-awkward", "both", "unlisted", "bare"}
    assert survey.notes == ("Left out 1 paper with worse BLEU.", UNTALLIED)


def test_an_empty_survey_says_why(searcher, home):
    assert "filters" in run_survey(searcher, build_query("latency", year=1999)).notes[0]
    empty = kgctl.survey("latency", home=home)
    assert (empty.papers, empty.families, len(empty.notes)) == (0, (), 1)
    assert kgctl.compare("LoRA", "BERT", home=home).head_to_head == ()
    with pytest.raises(kgctl.InputError, match="needs a topic"):
        kgctl.survey("  ", home=home)


def test_head_to_head_runs_in_both_directions(searcher):
    found = compared(searcher, "low-rank adaptation", "fine-tuning")
    assert {each["paper"]["id"]: (each["side"], each["favours"]) for each in found["head_to_head"]} == {
        "lora-wins": ("LoRA", "LoRA"),
        "lora-loses": ("LoRA", "Fine-Tuning"),
        "tuning-wins": ("Fine-Tuning", "Fine-Tuning"),
    }
    lora = found["sides"][0]
    assert [(each["name"], each["papers"]) for each in lora["metrics"]] == [("F1", 3)]
    assert lora["tasks"][0]["outcomes"] == {"better": 2, "preserved": 0, "worse": 1, "unknown": 0}
    assert compared(searcher, "fine-tuning", "LoRA")["matchups"] == found["matchups"][::-1]
    assert len(compared(searcher, "LoRA", "fine-tuning", dataset="TriviaQA")["head_to_head"]) == 1


def test_a_kind_does_not_count_for_the_method_that_it_is_compared_with(searcher):
    found = compared(searcher, "LoRA", "QLoRA")
    assert [set(side["paper_ids"]) for side in found["sides"]] == [{"lora-wins", "lora-loses"}, {"qlora"}]
    assert [each["favours"] for each in found["head_to_head"]] == ["QLoRA"]


def test_one_side_meets_every_rival_and_unlisted_names_match_by_words(searcher):
    assert set(compared(searcher, "LoRA")["matchups"][0]["paper_ids"]) == {"tuning-wins", "qlora"}
    assert [each["favours"] for each in compared(searcher, "Boreas", "Zephyr")["head_to_head"]] == ["Zephyr"]
    assert "Did you mean: Pruning" in compared(searcher, "Prunning", "LoRA")["notes"][0]


@pytest.mark.parametrize("sides", [("LoRA", "low-rank adaptation"), ("LoRA", " "), ("x" * 1001, "LoRA")])
def test_sides_that_cannot_be_compared_are_refused(searcher, sides):
    with pytest.raises(kgctl.InputError, match="side"):
        compared(searcher, *sides)


def test_papers_that_only_name_both_sides_are_listed(searcher):
    found = compared(searcher, "Boreas", "Zephyr")
    assert found["without_claim"] == ["musing"]
    assert found["related"][0]["evidence"] == "We find that Zephyr trails Boreas."
    assert compared(searcher, "Boreas", "Zephyr", year=2021)["without_claim"] == []


def test_notes_name_clear_shifts_and_unread_papers(home):
    eras = {"Pruning": 2020, "Quantization": 2024}
    papers = [paper(f"{name}{n}", name, FASTER, year=year) for name, year in eras.items() for n in range(6)]
    fill_store(home, *papers, paper("rare", "Early exiting", FASTER, year=2024))
    with open_store(home) as store:
        save_papers(store, [Paper(id="unread", abstract="We wait.", year=2024)])
    survey = kgctl.survey("latency", home=home)
    assert survey.notes == (
        "The models have yet to read 1 paper, so some counts are too low."
        " Shares are of the papers that they have read.",
        "From 2020 to 2024, the share of this topic's papers (6, then 7; not of all held)"
        " rose most clearly for Quantization (0% to 86%).",
        "From 2020 to 2024, the share of this topic's papers (6, then 7; not of all held)"
        " fell most clearly for Pruning (100% to 0%).",
    )
    assert (survey.held_by_year, survey.share_by_year) == ({2020: 6, 2024: 7}, {2020: 1.0, 2024: 1.0})


def test_a_family_that_only_grows_with_its_topic_has_not_shifted(home):
    counts = {2020: 1, 2024: 10}
    on_topic = [
        paper(f"{name}{year}{n}", name, FASTER, year=year)
        for name in ("Pruning", "Quantization")
        for year, count in counts.items()
        for n in range(count)
    ]
    fill_store(home, *on_topic, *(prediction(f"old{n}", "We muse.", year=2020) for n in range(18)))
    assert kgctl.survey("latency", home=home).notes == ()


def test_a_shift_is_measured_against_the_years_just_before(searcher):
    family = families(searcher, "latency")["Pruning"]
    risen = replace(family, by_year={2001: 100, 2024: 20, 2025: 20})
    (note,) = shifts([risen], dict.fromkeys([2001, *range(2020, 2026)], 100))
    assert note.startswith("From 2020–2023 to 2024–2025")
    assert note.endswith("rose most clearly for Pruning (0% to 20%).")


def test_a_task_keeps_its_older_approach_as_a_family_but_not_its_own_output(home):
    better = ("improves", "accuracy")
    parser = paper("dep", "Scoring dependency trees with an LSTM", better, task="Dependency Parsing")
    searcher = kgctl.Searcher(fill_store(home, paper("smt", "A phrase-based system", better), parser))
    assert sizes(searcher, "machine translation") == {"Statistical Machine Translation": 1}
    assert sizes(searcher, "dependency parsing") == {"Recurrent Networks": 1}


def test_five_papers_against_none_are_no_clear_shift_among_many_families(searcher):
    family = families(searcher, "latency")["Pruning"]
    steady = [replace(family, by_year={2020: 2, 2024: 4})] * 9
    gone = replace(family, by_year={2020: 5})  # p = 0.0077, by scipy.stats.hypergeom
    assert len(list(shifts([gone], {2020: 100, 2024: 200}))) == 1
    assert not list(shifts([gone, *steady], {2020: 100, 2024: 200}))


def test_a_survey_of_a_method_leaves_out_older_things_of_its_name(home):
    papers = (
        paper(f"p{year}", "A transformer", FASTER, title="A Transformer", year=year) for year in (2010, 2020)
    )
    survey = kgctl.survey("Transformer", home=fill_store(home, *papers))
    assert (survey.paper_ids, survey.without_claim) == (("p2020",), ())


def test_head_to_head_shows_each_paper_before_any_again(home):
    twice = paper("a", "LoRA", against("improves", "BERT"), ("reduces", "latency", {"baseline": "BERT"}))
    fill_store(home, twice, paper("b", "LoRA with pruning", against("improves", "BERT")))
    assert [hit.paper.id for hit in kgctl.compare("LoRA", "BERT", home=home).head_to_head] == ["a", "b", "a"]


def test_tables_split_decades_into_periods_of_similar_size():
    held = dict.fromkeys(range(1996, 2016), 5) | dict.fromkeys(range(2016, 2020), 50) | {2020: 90, 2021: 110}
    assert [(each.label, each.held) for each in periods_of(held, 4)] == [
        ("≤2015", 100),
        ("2016–17", 100),
        ("2018–20", 190),
        ("2021", 110),
    ]
    assert [each.label for each in chart_periods(held)] == ["≤2014", *map(str, range(2015, 2022))]


def test_many_thin_early_years_get_a_warning():
    early = dict.fromkeys(range(2006, 2016), 1)
    assert list(thin_years(early | {2016: 190}, [2016])) == [
        "Only 5.0% of the papers held are from before 2016, so these counts say little about earlier work."
    ]
    assert not list(thin_years(early | {2016: 100, 2017: 90}, [2017, None]))
    assert not [*thin_years(early, early), *thin_years({2015: 1, 2016: 190}, [2015]), *thin_years({}, [])]


def test_a_narrow_terminal_shows_more_periods_as_shares(home):
    fill_store(home, *(paper(f"p{year}", "Pruning", FASTER, year=year) for year in range(2020, 2026)))
    survey, out = kgctl.survey("latency", home=home), io.StringIO()
    print_table(Console(file=out, width=80), "family", survey.families, 5, survey)
    header, row = (line.split() for line in out.getvalue().splitlines()[1:3])
    assert (header[2:5], row[2:5]) == (["2020–21", "2022–23", "2024–25"], ["100%"] * 3)


def test_a_brief_table_has_few_rows_that_still_add_up(searcher, monkeypatch):
    monkeypatch.setattr("queries.analysis.surveys.brief.FAMILIES", 2)
    table, latex = io.StringIO(), io.StringIO()
    for out, format in ((table, "csv"), (latex, "latex")):
        write_survey(searcher, build_query("latency"), out, format, brief=True)
    rows = csv.DictReader(io.StringIO(table.getvalue()))
    assert [(row["family"], row["papers"], row["better"]) for row in rows] == [
        ("Knowledge Distillation", "24", "24"),
        ("Pruning", "3", "2"),
        ("2 further families", "2", "1"),
        ("Other methods", "1", "1"),
    ]
    assert latex.getvalue().count("@misc") == 6
    assert "in 4 method families" in latex.getvalue()


def test_ids_that_would_overflow_a_cell_go_on_in_further_columns(searcher, monkeypatch):
    monkeypatch.setattr("queries.analysis.surveys.exports._LONGEST_CELL", 100)
    survey, text = exported(searcher, "csv")
    largest, *_, smallest = csv.DictReader(io.StringIO(text))
    cells = [largest["paper_ids"], largest["paper_ids_2"]]
    assert max(map(len, cells)) <= 100
    assert tuple("; ".join(cells).split("; ")) == survey.families[0].paper_ids
    assert smallest["paper_ids_2"] == ""


def test_periods_hold_every_year_once():
    periods = periods_of({2015: 1, 2019: 2, 2020: 4, 2021: 8, None: 16}, 3)
    assert [(each.label, each.span, each.held) for each in periods] == [
        ("≤2019", "2015-2019", 3),
        ("2020", "2020", 4),
        ("2021", "2021", 8),
        ("No year", "0000", 16),
    ]
    shares = [percentage(*pair) for pair in [(0, 0), (1, 6000), (1, 40), (999, 10000), (1, 1)]]
    assert shares == ["0%", "0.017%", "2.5%", "10%", "100%"]


def test_every_export_holds_every_paper(searcher):
    survey, latex = exported(searcher, "latex")
    everything = set(survey.paper_ids)
    assert {key for keys in re.findall(r"\\cite\{(.*?)\}", latex) for key in keys.split(",")} == everything
    assert set(re.findall(r"@misc\{(.*),", exported(searcher, "bib")[1])) == everything
    rows = list(csv.DictReader(io.StringIO(exported(searcher, "csv")[1])))
    assert {each for row in rows for each in row["paper_ids"].split("; ")} == everything
    markdown = exported(searcher, "markdown")[1]
    assert markdown.count("\n- ") == len(everything) == 30
    assert "<b>" not in markdown
    assert all("Semantic Scholar" in text for text in (latex, markdown, rows[0]["credit"]))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, which is optional")
def test_the_table_compiles_with_every_citation(searcher, tmp_path):
    write_survey(searcher, build_query("latency"), tmp_path / "a.tex")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "a"]
    for step in (latex, ["bibtex", "a"], latex, latex):
        subprocess.run(step, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "a.bbl").read_text().count(r"\bibitem") == 30
    assert not re.search("undefined|Overfull", (tmp_path / "a.log").read_text(errors="replace"))


def test_a_table_of_efficiency_leads_with_its_techniques_and_says_which_parameters(home):
    others = (paper(f"p{n}", "Contrastive learning", FASTER) for n in range(3))
    fill_store(home, *others, paper("lora", "LoRA", ("reduces", "the number of trainable parameters")))
    latex = exported(kgctl.Searcher(home), "latex", "efficiency")[1]
    assert re.findall(r"\\textbf\{(.*?)\}", latex) == ["Adaptation", "Training"]
    assert r"\textit{LoRA}: reduces trainable parameters" in latex


def test_the_last_row_adds_up_the_outcomes_on_other_metrics(searcher):
    (row,) = (line for line in exported(searcher, "latex")[1].splitlines() if "All families" in line)
    assert re.findall(r"\d+", row)[-3:] == ["1", "1", "1"]


def test_a_broad_family_is_no_trend_in_efficiency(home):
    eras = {"Pruning": 2020, "An LLM": 2024}
    fill_store(
        home,
        *(paper(f"{year}-{n}", name, FASTER, year=year) for name, year in eras.items() for n in range(6)),
    )
    assert kgctl.survey("latency", home=home).notes == (
        "From 2020 to 2024, the share of this topic's papers (6, then 6; not of all held)"
        " fell most clearly for Pruning (100% to 0%).",
    )


def test_a_family_too_long_for_one_row_goes_on_in_the_next(home):
    fill_store(home, *(paper(f"p{n}", "Pruning", FASTER) for n in range(7)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("queries.analysis.surveys.exports.latex._CITED_IN_A_ROW", 3)
        latex = exported(kgctl.Searcher(home), "latex")[1]
    assert [keys.count(",") + 1 for keys in re.findall(r"\\cite\{(.*?)\}", latex)] == [3, 1, 3, 1]


@pytest.mark.parametrize(
    "options",
    [
        ["latency", "--year", "1999"],
        ["latency", "--format", "graphml"],
        ["latency", "--format", "json", "--brief"],
    ],
)
def test_a_failed_export_leaves_the_file(graph, tmp_path, options):
    (file := tmp_path / "a.tex").write_text("mine")
    assert command("survey", *options, "-o", file, "--home", graph).returncode == 1
    assert file.read_text() == "mine"


def test_the_limit_cuts_only_text_and_says_so(graph):
    found = json.loads(command("survey", "latency", "--limit", 2, "--format", "json", "--home", graph).stdout)
    assert found["papers"] == sum(len(each["paper_ids"]) for each in found["families"]) == 30
    assert found["families"][1]["by_year"] == {"2021": 2, "unknown": 1}
    assert "and 3 more" in command("survey", "latency", "--limit", 2, "--home", graph).stdout
    assert command("survey", "latency", "--family", "KD", "--home", graph).stdout.count("  claim ") == 24


def test_ask_leads_to_a_command_that_gives_the_same_counts(graph):
    asked = command("ask", "LoRA vs fine-tuning since 2021", "--home", graph).stdout
    assert f"kgctl compare LoRA fine-tuning --year 2021- --home {graph}" in asked
    full = command("compare", "LoRA", "fine-tuning", "--year", "2021-", "--home", graph).stdout
    assert all(re.search(r"LoRA against Fine-Tuning +2 +1 +0 +1", text) for text in (asked, full))
    surveyed = command("ask", "what changed in machine translation", "--home", graph).stdout
    assert re.search(r"Knowledge Distillation +24 ", surveyed)


def test_python_results_have_short_reprs_and_flat_rows(graph):
    survey, comparison = kgctl.survey("latency", home=graph), kgctl.compare("LoRA", "QLoRA", home=graph)
    assert all(len(repr(each)) < 120 for each in (survey, survey.families[0], comparison, *comparison.sides))
    assert survey.to_records()[0]["papers_2020"] == 12
    assert comparison.to_records()[0]["paper_id"] == "qlora"


def test_a_trend_beside_a_table_names_only_families_with_a_row(home):
    eras = {"Pruning": 2020, "Quantization": 2024, "Early exiting": 2024}
    fill_store(
        home,
        *(paper(f"{name}{n}", name, FASTER, year=year) for name, year in eras.items() for n in range(12)),
    )
    survey = kgctl.survey("latency", home=home)
    assert "Early Exit (0% to 50%)" in survey.notes[0]
    (note,) = notes_beside(survey, [each for each in survey.families if each.name == "Quantization"])
    assert note.endswith("rose most clearly, among the families shown, for Quantization (0% to 50%).")


def test_a_survey_names_its_metrics_and_quotes_the_one_asked_for_first(home):
    kindred = paper("kindred", "Pruning", ("improves", "faithfulness", {"amount": "9%"}))
    fill_store(home, kindred, paper("own", "Pruning", ("reduces", "hallucination")))
    survey = kgctl.survey("hallucination", home=home)
    assert survey.notes == ("Metrics counted, with their papers: hallucination (1), faithfulness (1).",)
    assert survey.families[0].paper_ids == ("own", "kindred")


def test_a_paper_that_names_the_task_is_quoted_before_one_only_filed_under_it(home):
    task = "Dependency Parsing"
    stray = paper("stray", "A transition-based constituency parser", against("improves", "X"), task=task)
    fill_store(
        home, stray, paper("own", "A transition-based dependency parser", ("improves", "F1"), task=task)
    )
    assert kgctl.survey(task, home=home).families[0].paper_ids == ("own", "stray")


def test_a_survey_of_a_method_leaves_out_its_namesakes(home):
    names = {"vq": "Vector quantization", "ptq": "Post-training quantization"}
    fill_store(home, *(paper(key, name, FASTER, title=name) for key, name in names.items()))
    assert kgctl.survey("quantization", home=home).paper_ids == ("ptq",)


def test_full_fine_tuning_is_narrower_than_fine_tuning(home):
    rivals = {"full": "full-parameter fine-tuning", "any": "fine-tuning"}
    fill_store(home, *(paper(key, "LoRA", against("improves", rival)) for key, rival in rivals.items()))
    found = kgctl.compare("LoRA", "full fine-tuning", home=home)
    assert [hit.paper.id for hit in found.head_to_head] == ["full"]
    assert found.notes[-1] == "With any Fine-Tuning as that side, and not only Full Fine-Tuning: 2 papers."


def test_head_to_head_has_each_sentence_once_and_no_other_technique(home):
    text = "RAG improves F1 and recall over fine-tuning."
    twice = prediction(
        "twice", text, *(claim(text, "RAG", each, baseline="fine-tuning") for each in ("F1", "recall"))
    )
    guided = paper("guided", "Retrieval-guided contrastive training", against("improves", "fine-tuning"))
    found = kgctl.compare("RAG", "fine-tuning", home=fill_store(home, twice, guided))
    assert [hit.paper.id for hit in found.head_to_head] == ["twice"]
    assert found.matchups[0].paper_ids == ("twice",)


def test_conditions_that_empty_a_comparison_lead_to_the_wider_one(graph):
    asked = command("ask", "is LoRA better than fine-tuning for machine translation?", "--home", graph).stdout
    assert "The conditions leave no head-to-head claim. Without them: 3 papers." in " ".join(asked.split())
    assert f"To see those: kgctl compare LoRA fine-tuning --home {graph}" in asked
    assert "LoRA against Fine-Tuning" not in asked
