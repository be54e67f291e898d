import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serving import fill_invented, serving

expect.set_options(timeout=20_000)

_OFF_THE_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def invented_home(tmp_path_factory):
    return fill_invented(tmp_path_factory.mktemp("invented"))


@pytest.fixture(scope="session")
def site(invented_home):
    """For tests that change nothing."""
    with serving(invented_home) as client:
        yield client


@pytest.fixture
def own_site(home):
    with serving(fill_invented(home)) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=_OFF_THE_NETWORK, ignore_default_args=["--disable-back-forward-cache"]
        )


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a breach of the page's policy, or a request that leaves loopback."""
    problems = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        local = ("http://127.0.0.1:", "file:", "data:")
        page.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
        yield page
    assert problems == []
