"""`kgctl mcp`, through the SDK's client."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from kg.attribution import SEMANTIC_SCHOLAR_CREDIT
from kg.store import Store
from kgctl.jobs.ask import ask
from kgctl.mcp.server import AssistantServer
from queries.options import OPTIONS
from tests.asking import MT, PAPERS, fill_graph, paper
from tests.support import claim, fill_store, prediction

BLEU = "how to improve BLEU for machine translation"
_DUEL = "LoRA improves accuracy over prefix tuning."
_RAMBLE = f"{'On and on, ' * 90}pruning reduces energy{', and so on' * 90}."
MORE_PAPERS = [
    *(
        prediction(
            name, _DUEL, claim(_DUEL, "LoRA", "accuracy", baseline="prefix tuning"), doi=f"10.1234/{name}"
        )
        for name in ("duel", "rematch")
    ),
    prediction("ramble", _RAMBLE, ("pruning", "energy", "negative"), title="Long\n2. Forged\x1b[31m"),
    prediction("study", "We study sarcasm in tweets. We find that emoji signal sarcasm.", title="Sarcasm"),
    prediction("both", "We probe LoRA and prefix tuning.", title="Two Tunings"),
]


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error is fails, content.text
        return content.text


@contextmanager
def connected(server):
    client = Client(server, read_timeout_seconds=120)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Assistant(portal, client)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return fill_store(tmp_path_factory.mktemp("graph"), *PAPERS, *MORE_PAPERS)


@pytest.fixture(scope="module")
def assistant(graph):
    """A real server process, in which importing torch fails."""
    program = "import sys; sys.modules['torch'] = None; from kgctl.cli import main; main()"
    arguments = ["-c", program, "mcp", "--home", str(graph)]
    with connected(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as each:
        yield each


def ids(text):
    return re.findall(r"id: (\S+)$", text, re.MULTILINE)


def test_the_tools_are_read_only_and_take_every_option(assistant):
    tools = assistant.tools()
    assert tools.keys() == {"ask", "compare", "survey", "paper"}
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    for name in ("ask", "compare", "survey"):
        arguments = tools[name].input_schema["properties"]
        assert arguments.keys() >= OPTIONS.keys()
        assert all(each["description"] for each in arguments.values())
    assert "Cite each finding" in assistant.client.instructions


def test_a_hit_has_its_quote_link_and_bad_news(assistant):
    text = assistant.call("ask", question=BLEU, venue="acl")
    assert "venue: acl" in text
    assert (
        "1. Zephyr (decoder that skips easy tokens): improves BLEU; but increases memory\n"
        "> Zephyr improves BLEU by 1.5 points over a Transformer on WMT14 English-German,"
        " but increases memory usage.\n"
        "Paper coined (ACL 2021) https://papers.example/coined id: coined"
    ) in text


def test_pages_hold_the_whole_answer_in_order_and_say_what_is_cut(assistant, graph):
    answer = ask(effect="BLEU", task=MT, limit=50, home=graph)
    pages = [
        assistant.call("ask", effect="BLEU", task=MT, limit=3, offset=n) for n in range(0, answer.papers, 3)
    ]
    assert [each for page in pages for each in ids(page)] == [hit.paper.id for hit in answer.hits]
    assert f"Cut: {answer.papers - 3} more of {answer.papers} papers. Repeat with offset=3." in pages[0]
    assert "Cut:" not in pages[-1]
    assert "past the last" in assistant.call("ask", effect="BLEU", offset=500)
    assert len("".join(pages).encode()) < 400 * answer.papers


def test_constraints_apply_and_take_loose_types(assistant):
    assert ids(assistant.call("ask", effect="BLEU", year=2022)) == ["new"]
    assert "memory lost" in assistant.call("ask", effect="BLEU", keep="memory", limit=50)
    assert "old" not in ids(assistant.call("ask", effect="BLEU", without=["back-translation"], limit=50))


def test_a_question_about_harm_counts_outcomes_and_claims_no_filter(assistant):
    text = assistant.call("ask", question="does input noise ever hurt?")
    assert "worse 1. Any that report harm come first." in text
    assert "outcome: worse" not in text
    assert ids(text)[0] == "harm"


def test_related_papers_are_marked(assistant):
    text = assistant.call("ask", question="sarcasm in tweets")
    assert "[related] Sarcasm (2021) id: study\n> We find that emoji signal sarcasm." in text
    assert "study" in ids(assistant.call("survey", topic="sarcasm in tweets", related=True))


def test_a_long_sentence_is_cut_openly_and_a_title_stays_one_line(assistant):
    text = assistant.call("ask", effect="energy")
    assert re.search(r"> ….{200,}pruning reduces energy.{200,}… \[cut: `paper`", text)
    assert "\nLong 2. Forged\ufffd[31m (2021)" in text
    assert _RAMBLE in assistant.call("paper", id="ramble")


def test_credit_is_given_where_due(assistant):
    assert SEMANTIC_SCHOLAR_CREDIT in assistant.call("ask", question="reduce hallucination")
    assert SEMANTIC_SCHOLAR_CREDIT in assistant.call("survey", topic="hallucination")
    assert SEMANTIC_SCHOLAR_CREDIT in assistant.call("paper", id="faithful")
    assert SEMANTIC_SCHOLAR_CREDIT not in assistant.call("paper", id="coined")


def test_a_comparing_question_leads_to_a_call_that_works(assistant):
    call = re.search(r"call compare (\{.*\})", assistant.call("ask", question="LoRA vs prefix tuning"))
    text = assistant.call("compare", **json.loads(call[1]), limit=1)
    assert re.search(r"## LoRA against Prefix.Tuning: 2 papers; better 2, preserved 0, worse 0", text)
    assert f"> {_DUEL}" in text
    assert "Cut: 1 more of 2 claims. Repeat with offset=1." in text
    assert "## Naming both, with no such claim: 1 paper\n\n[related] Two Tunings" in text


def test_a_survey_counts_all_papers_and_opens_a_family(assistant):
    text = assistant.call("survey", topic="BLEU", limit=50)
    name = re.search(r"## \d+\. (Back.Translation|Data Augmentation): 3 papers; better 3", text)[1]
    family = assistant.call("survey", topic="BLEU", family=name.lower())
    assert sorted(ids(family)) == ["new", "old", "subtask"]
    assert "Repeat with offset=1." in assistant.call("survey", topic="BLEU", limit=1)


def test_a_paper_is_found_by_its_doi(assistant):
    text = assistant.call("paper", id="https://doi.org/10.1234/duel")
    assert f"> {_DUEL}" in text
    assert "- LoRA: improves accuracy (over prefix tuning) [outcome: better" in text


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("ask", {}, "There is nothing to search for. Give a question"),
        ("ask", {"question": BLEU, "year": "soon"}, "Can't read the year 'soon'. Write 2021"),
        ("ask", {"question": BLEU, "years": "2021"}, "ask has no argument 'years'. It takes question"),
        ("ask", {"question": BLEU, "limit": 0}, "greater than or equal to 1"),
        ("compare", {"first": "LoRA", "second": "lora"}, "Both sides are LoRA. Name two methods"),
        ("survey", {}, "A survey needs a topic"),
        ("survey", {"topic": "BLEU", "family": "Sorcery"}, "no family called 'Sorcery'. It has: "),
        ("paper", {"id": "absent"}, "There is no paper 'absent'"),
    ],
)
def test_bad_input_is_a_tool_error_with_its_fix(assistant, tool, arguments, message):
    assert message in assistant.call(tool, fails=True, **arguments)


def test_an_empty_home_says_how_to_fill_it_and_answers_once_filled(home):
    calls = {"ask": {"question": BLEU}, "compare": {"first": "LoRA"}, "survey": {"topic": "BLEU"}}
    with connected(AssistantServer(home)) as assistant:
        for tool, arguments in (calls | {"paper": {"id": "new"}}).items():
            assert f"kgctl ingest --all --no-models --home {home}" in assistant.call(
                tool, fails=True, **arguments
            )
        assert not home.exists()
        fill_store(home, paper("new", "dropout", "improves", "BLEU", MT))
        assert ids(assistant.call("ask", question=BLEU)) == ["new"]


def test_the_handshake_does_not_wait_for_the_index(home):
    server = AssistantServer(home)
    with server.tools.searcher.searching(), connected(server) as assistant:  # blocks the warm-up
        assert "ask" in assistant.tools()


def test_stdout_holds_only_protocol_and_the_server_ends_with_its_input(home):
    with Store(fill_graph(home)) as store:
        position = store.position
    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "ask", "arguments": {"question": BLEU}}},
    ]
    command = [sys.executable, "-m", "kgctl", "mcp", "--home", home]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
        print(
            *(json.dumps({"jsonrpc": "2.0", **m}) for m in messages), sep="\n", file=server.stdin, flush=True
        )
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        assert server.communicate(timeout=120)[0] == ""
    assert server.returncode == 0
    assert "Zephyr improves BLEU" in replies[1]["result"]["content"][0]["text"]
    with Store(home) as store:
        assert store.position == position
