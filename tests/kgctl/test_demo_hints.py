import sys
from pathlib import Path

import pytest

from kgctl.cli.commands import demo


@pytest.mark.parametrize(
    ("platform", "line", "folder"), [("linux", "source '{}'", "bin"), ("win32", '"{}"', "Scripts")]
)
def test_the_activation_line_suits_the_platform(monkeypatch, platform, line, folder):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "prefix", "my env")
        shown = demo._activation()
    assert shown == line.format(Path("my env", folder, "activate"))
