"""The manual and the architecture say true things."""

import ast
import re
import shlex

import pytest

from cliff_tui.app import launch
from cliff_tui.settings.settings import SPECS
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LAYERS = ["files", "worlds", "learning", "analysis", "tables", "app", "cli"]
COMMAND = re.compile(r"^cliff-tui\b(.*)$", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if COMMAND.search(text_of(page))], ids=lambda page: page.name)
def test_the_commands_in_the_manual_run(page, cli, write, monkeypatch):
    monkeypatch.setattr(launch, "run_app", lambda session, mode: None)  # the app's own tests take it from there
    for name, content in re.findall(r'```\w+ title="(.+?)"\n(.*?)```', text_of(page), re.DOTALL):
        write(name, content)
    for block in re.findall(r"```sh\n(.*?)```", text_of(page), re.DOTALL):
        for line in COMMAND.findall(block):
            words = shlex.split(line, comments=True)
            shorter = ["--runs", "2", "--episodes", "5"] if "compare" in words else []
            ran = cli("", *words, *shorter)
            assert ran.status == (1 if "half-trained" in words else 0), f"{line}: {ran.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)$", text_of(linked), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_every_setting_is_in_the_manual():
    manual = text_of(ROOT / "docs" / "commands.md")
    assert [name for name in SPECS if f"`--{name.replace('_', '-')}" not in manual] == []


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way_and_only_the_app_knows_textual(layer):
    forbidden = [f"cliff_tui.{above}" for above in LAYERS[LAYERS.index(layer) + 1 :]] + ["textual"] * (layer != "app")
    for path in (ROOT / "cliff_tui" / layer).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(text_of(path))))
        imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        imported += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        assert [name for name in imported if name.startswith(tuple(forbidden))] == [], path
