from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.ape.events import Argument, Stretch
from extractors.ape.ontology import listed_templates, parse_template, read_paie_templates
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import Wording
from extractors.ape.results import result_prompt
from extractors.ape.roles import EntityType, role_types
from extractors.ape.templates import RoleSlot
from extractors.ape.text import SplitText
from kg.errors import InputError
from kg.text.sentences import split_sentences
from tests.events import ATTACK, event
from tests.support import claim


def _prompt(of, template=ATTACK, **wording):
    return Prompt(of, parse_template(template, role_types("rams")), Wording(**wording))


def _shown(pieces):
    return " ".join(
        f"<{each.role}>" if isinstance(each, RoleSlot) else getattr(each, "value", each) for each in pieces
    )


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("Rebels hit a convoy", {}),
        ("Tom and Jerry hit Spike", {"attacker": "Tom and Jerry", "target": "Spike"}),
        ("Tom and Jerry hit Spike", {"attacker": ["Tom", "Jerry"]}),
        ("Tom AND Jerry , then Spike hit us", {"attacker": ["Tom AND Jerry", "Spike"]}),
        (
            "Men at Work hit those attacked before",
            {"attacker": "Men at Work", "target": "those attacked before"},
        ),
        (
            "They hit men using canes with bats at hand",
            {"target": "men using canes", "instrument": "bats at hand"},
        ),
        ("They hit us with bats in Dinner at Eight", {"instrument": "bats", "place": "Dinner at Eight"}),
        ("They hit none of us", {"target": "none of us"}),
    ],
)
def test_filling_and_reading_round_trip(text, roles):
    prompt = _prompt(event(text, "hit", **roles))
    assert prompt.read(prompt.target()) == list(prompt.event.arguments)


@given(
    st.lists(
        st.lists(st.sampled_from(["and", "at", "using", "attacked", ","]), max_size=3), min_size=4, max_size=4
    )
)
def test_any_of_the_templates_words_round_trip_inside_arguments(middles):
    roles = ["attacker", "target", "instrument", "place"]
    phrases = {
        role: " ".join([role.title(), *middle, role.upper()])
        for role, middle in zip(roles, middles, strict=True)
    }
    prompt = _prompt(event("hit " + " ; ".join(phrases.values()), "hit", **phrases))
    assert prompt.read(prompt.target()) == list(prompt.event.arguments)


def test_a_role_with_two_slots_spreads_its_arguments():
    meeting = event("Ann , Bo and Cy met", "met", participant=["Cy", "Ann", "Bo"])
    prompt = _prompt(meeting, "{participant} met {participant} at {place}")
    assert " ".join(prompt.target()) == "Ann met Bo AND Cy at none"
    assert set(prompt.read(prompt.target())) == set(meeting.arguments)


@pytest.mark.parametrize(
    ("sentence", "roles"),
    [
        ("Rebels attacked trucks with none at Kandor", ["attacker", "place"]),
        ("Martians attacked trucks AND saucers using none at none", ["target"]),
        ("Rebels attacked trucks", ["attacker"]),
        ("", []),
    ],
)
def test_a_slot_that_cannot_be_read_is_empty(sentence, roles):
    found = _prompt(event("Rebels hit trucks in Kandor", "hit")).read(sentence.split())
    assert [each.role for each in found] == roles


def test_an_argument_is_its_occurrence_nearest_to_the_trigger():
    prompt = _prompt(
        event("far far Rebels slept . Later Rebels hit hard , said some Rebels", "hit"), window=5
    )
    assert prompt.read(["Rebels", "attacked"]) == [Argument("attacker", Stretch(6, 7))]


def test_both_prompts_share_the_type_tokens():
    raid = event(
        "Kandor : at dawn rebels hit trucks", "hit", attacker="rebels", target="trucks", place="Kandor"
    )
    template, cue, text = map(_shown, _prompt(raid, window=2).segments())
    assert template == "[person/organization] attacked [person/organization] using [object] at [location]"
    assert (cue, text) == ("conflict attack ** hit **", "dawn rebels ** hit ** trucks")
    assert " ".join(_prompt(raid, window=2).target()) == "rebels attacked trucks using none at none"
    shared = Prompt.shared(raid, Wording(role_slots=False))
    assert set(EntityType) <= set(shared.segments()[0])
    assert " ".join(shared.target()).startswith("rebels AND trucks took part , at Kandor , with none")
    pronouns = _prompt(raid, pronouns=True).segments()[0]
    assert _shown(pronouns) == "someone attacked someone using something at somewhere"


def test_paies_repeats_and_descriptions_are_not_slots(tmp_path):
    path = tmp_path / "prompts.csv"
    path.write_text(
        "Go:prompt start, Victim ( and Victim , Victim ) fled Origin Place (on foot) ,end \n\n"
        "Win:prompt start, Victor Defeated for a Crime ,end\n"
    )
    templates = read_paie_templates(path, "wikievents")
    assert _shown(templates["Go"].parts) == "<Victim> fled <Origin> place ( on foot )"
    assert _shown(templates["Win"].parts) == "<Victor> defeated <Defeated> for a Crime"
    path.write_text("Go,Victim fled")
    with pytest.raises(InputError, match="line 1 is not a template"):
        read_paie_templates(path, "wikievents")


def test_a_dataset_without_templates_lists_its_roles():
    events = [
        event("we hit it", "hit", "geneva", Self_mover="we"),
        event("we hit it", "hit", "geneva", Goal="it"),
    ]
    assert _shown(listed_templates(events)[events[0].type].parts) == "goal <Goal> , self mover <Self_mover>"


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{cook} cooked", "no known type"),
        ("{cook:animal} cooked", "no known type"),
        ("{attacker} {target}", "directly follows"),
        ("{attacker} hit {target", "unmatched brace"),
        ("nothing", "no slot"),
    ],
)
def test_a_faulty_template_is_explained(template, cause):
    with pytest.raises(InputError, match=cause):
        parse_template(template, role_types("rams"))


def test_a_result_prompt_holds_the_evidence_the_dataset_and_what_is_known():
    abstract = (
        "We propose Zed. It is small. We test on WMT14. It lifts BLEU by 2.1 and chrF by 3% over mBART."
    )
    bleu = claim(abstract, "Zed", "BLEU", trigger="lifts", amount="2.1", baseline="mBART", dataset="WMT14")
    prompt, text = result_prompt(abstract, bleu, Wording())
    _, cue, context = map(_shown, prompt.segments())
    assert cue == "result ** lifts ** operation [person/organization] Zed effect [definition] BLEU"
    assert context.startswith("We propose Zed . We test on WMT14 . It ** lifts ** { BLEU } by 2.1")
    assert " ".join(prompt.target()) == "by 2.1 , over mBART , on WMT14"
    read = {text.span(each.words) for each in prompt.read(prompt.target())}
    assert read == {bleu.amount, bleu.baseline, bleu.dataset}
    assert "** BLEU **" in _shown(
        result_prompt(abstract, replace(bleu, trigger=None), Wording())[0].segments()[2]
    )


def test_words_on_both_sides_of_a_left_out_sentence_are_no_span():
    text = "It beats Marian. Filler. Big wins. Really."
    sentences = split_sentences(text)
    split = SplitText.of(text, [sentences[0], *sentences[2:]])
    assert [split.is_unbroken(split.occurrences(each)[0]) for each in ("Marian. Big", "wins. Really")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("effect", "trigger", "text"),
    [
        ("recall", "lifts", "Zed ** lifts ** BLEU and { recall } , and is faster ."),
        ("faster", "faster", "Zed lifts BLEU and recall , and is { ** faster ** } ."),
    ],
)
def test_the_effect_is_marked_where_it_stands(effect, trigger, text):
    abstract = "Zed lifts BLEU and recall, and is faster."
    prompt, _ = result_prompt(abstract, claim(abstract, "Zed", effect, trigger=trigger), Wording())
    assert " ".join(prompt.segments()[-1]) == text
