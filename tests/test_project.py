"""The manual says true things."""

import doctest
import re
import shlex

import pytest

from cliff_tui.app import launch
from cliff_tui.reports import script_findings, script_updates
from cliff_tui.settings.settings import SPECS
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"^cliff-tui\b(.*)$", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def write_files_of(page, write):
    for name, content in re.findall(r'```\w+ title="(.+?)"\n(.*?)```', text_of(page), re.DOTALL):
        write(name, content)


@pytest.mark.parametrize("page", [page for page in PAGES if COMMAND.search(text_of(page))], ids=lambda page: page.name)
def test_the_commands_in_the_manual_run(page, cli, write, monkeypatch):
    monkeypatch.setattr(launch, "run_app", lambda session, mode: None)  # the app's own tests take it from there
    monkeypatch.setattr(launch, "check_for_terminal", lambda otherwise: None)
    write_files_of(page, write)
    write_files_of(ROOT / "docs" / "debug.md", write)
    for block in re.findall(r"```sh\n(.*?)```", text_of(page), re.DOTALL):
        for line in COMMAND.findall(block):
            words = shlex.split(line, comments=True)
            shorter = ["--runs", "2", "--episodes", "5"] if "compare" in words else []
            ran = cli("", *words, *shorter)
            is_faulty = words == ["check", "half-trained"] or {"--report", "my_sarsa.py"} <= {*words}
            assert ran.status == is_faulty, f"{line}: {ran.err}"


@pytest.mark.parametrize("page", [page for page in PAGES if ">>>" in text_of(page)], ids=lambda page: page.name)
def test_the_python_in_the_manual_gives_what_it_shows(page, write, monkeypatch):
    """Its examples run in order, as one session. Those without prompts show no output, and must only not fail."""
    monkeypatch.setattr(launch, "run_app", lambda session, mode: None)
    write_files_of(page, write)
    session, runner = {}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for language, block in re.findall(r"```(pycon|python)\n(.*?)```", text_of(page), re.DOTALL):
        if language == "python":
            exec(block, session)
        else:
            example = doctest.DocTestParser().get_doctest(block, session, page.name, None, 0)
            assert runner.run(example, clear_globs=False).failed == 0
            session = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)$", text_of(linked), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_report_of_debug_in_the_manual_is_the_real_one(cli, write):
    page = ROOT / "docs" / "debug.md"
    write_files_of(page, write)
    assert f"```text\n{cli('debug --report my_sarsa.py').out}```" in text_of(page)


def test_every_finding_of_debug_is_in_the_manual():
    manual = text_of(ROOT / "docs" / "debug.md")
    assert [code for code in (*script_updates._CAUSES, *script_findings._SENTENCES) if f"`{code}`" not in manual] == []


def test_every_setting_is_in_the_manual():
    manual = text_of(ROOT / "docs" / "commands.md")
    assert [name for name in SPECS if f"`--{name.replace('_', '-')}" not in manual] == []
