"""The rules that docs/architecture.md states."""

import ast
import graphlib
import sys
from collections import Counter

import pytest

from cliff_tui.app.modes import MODES
from tests.conftest import ROOT

PACKAGE = ROOT / "cliff_tui"
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py"
}
APP = ["modes", "session", "keys", "drawing", "board", "running", "panels", "layout", "dialogs", "screen"]
APP += ["train", "editor", "play", "watch", "race", "plan", "debug", "typeahead", "keeping", "app", "launch"]
LAYERS = ["arrays", "words", "errors", "process", "files", "worlds", "algorithms", "settings", "engine", "analysis"]
LAYERS += ["tables", "debugging", "reports", *(f"app.{part}" for part in APP), "api", "gym", "cli", "__main__"]


def imports_of(module):
    """Those inside functions and those only for type checking too."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def own_imports_of(module):
    return {name.removeprefix("cliff_tui.") for name in imports_of(module) if name.startswith("cliff_tui.")} & {
        *SOURCES
    }


def importers_of(name):
    return {module for module in SOURCES if any(f"{each}.".startswith(f"{name}.") for each in imports_of(module))}


def layer_of(module):
    return next(index for index, layer in enumerate(LAYERS) if f"{module}.".startswith(f"{layer}."))


def test_imports_run_one_way():
    upward = [(user, used) for user in SOURCES for used in own_imports_of(user) if layer_of(used) > layer_of(user)]
    assert upward == []


def test_there_is_no_import_circle():
    order = graphlib.TopologicalSorter({module: own_imports_of(module) for module in SOURCES}).static_order()
    assert set(order) == set(SOURCES)


@pytest.mark.parametrize(
    ("library", "home"),
    [("numba", "engine.jit."), ("textual", "app."), ("click", "cli."), ("gymnasium", "gym"), ("gc", "process")],
)
def test_each_library_is_known_in_one_place(library, home):
    assert importers_of(library)
    assert [module for module in importers_of(library) if not module.startswith(home)] == []


def test_the_probe_needs_only_the_standard_library():
    probe = [module for module in SOURCES if module.startswith("debugging.probe.")]
    assert {name.partition(".")[0] for module in probe for name in imports_of(module)} <= sys.stdlib_module_names


def test_only_the_code_for_rooms_knows_of_them():
    outside = {module for module in importers_of("cliff_tui.worlds.rooms") if not module.startswith("worlds.")}
    assert outside == {
        "tables.layout",
        "tables.room_names",
        "reports.worlds",
        "app.board.rooms",
        "app.board.diagram",
        "app.board.house",
        "app.board.matrices",
    }


def test_no_name_stands_for_two_types():
    classes = Counter(node.name for tree in SOURCES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in classes.items() if count > 1] == []


@pytest.mark.parametrize("mode", [*MODES, "editor", "debug"])
def test_a_mode_is_one_package(mode):
    assert {"screen.py", "panels.py", "help.toml"} <= {path.name for path in (PACKAGE / "app" / mode).iterdir()}
