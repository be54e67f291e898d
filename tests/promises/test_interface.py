"""A program written against a release keeps working in every later one."""

import contextlib
import shutil

import pytest

import kgctl
from tests.promises import interface, outputs
from tests.promises.compatibility import breaks
from tests.promises.running import read_json, serving

# OpenAPI doesn't list the pages, but people share links to them.
PAGES = (
    "/",
    "/?q=improve+BLEU&year=2021&group=true",
    "/paper?id=invented-01",
    "/tasks?under=Machine+Translation",
    "/graph?task=Machine+Translation",
    "/graph?metric=BLEU",
    "/overview",
    "/overview/map",
    "/corrections",
    "/report",
    "/api",
)


@pytest.fixture(scope="module")
def server(release, tmp_path_factory):
    with serving(shutil.copytree(release / "home", tmp_path_factory.mktemp("served") / "home")) as request:
        yield request


def assert_kept(release, part, current):
    found = breaks(read_json(release / "interface" / f"{part}.json"), current)
    assert not found, "\n".join(found)


def test_python_names(release):
    assert_kept(release, "python", interface.python_names())


def test_commands_and_flags(release):
    assert_kept(release, "commands", interface.commands())


def test_routes_and_parameters(release, server):
    assert_kept(release, "routes", interface.routes(server))


def test_keys_that_commands_print(release, old_home):
    assert_kept(release, "printed", outputs.store_commands(old_home))


def test_keys_of_exports(release, old_home):
    assert_kept(release, "exports", outputs.exports(old_home))


def test_keys_of_replies(release, server):
    assert_kept(release, "replies", outputs.replies(server))


def test_pages(server):
    for path in PAGES:
        assert server("GET", path).headers["content-type"].startswith("text/html")


def test_an_error_has_its_cause_and_fix(old_home):
    with pytest.raises(kgctl.InputError) as raised:
        kgctl.show_paper("absent", home=old_home)
    assert "absent" in raised.value.cause
    assert raised.value.fix


def test_a_subclass_of_progress_is_called_with_the_arguments_that_it_knows(release, home):
    steps = []

    class Steps(kgctl.Progress):
        @contextlib.contextmanager
        def stage(self, name, total=None, unit="papers"):
            yield steps.append

    kgctl.import_graph(release / "export.jsonl", home=home, progress=Steps())
    assert steps
