"""Saving a table with its description beside it, and finding that description again."""

import hashlib
import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from cliff_tui.arrays import Floats, Ints
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import check_writable, one_save_at_a_time, read_bytes, saving_beside_newcomers, write_whole
from cliff_tui.files.npy import npy_bytes
from cliff_tui.settings.settings import SPECS, Overrides, names_in
from cliff_tui.settings.setup import Setup
from cliff_tui.settings.value_types import Choice, Order
from cliff_tui.tables.layout import AXES, Layout
from cliff_tui.words import printable
from cliff_tui.worlds.catalogue import definition_from_text
from cliff_tui.worlds.world import Definition
from cliff_tui.worlds.worldfile import format_world

FORMAT = 1


class Description(NamedTuple):
    definition: Definition
    settings: Overrides
    layout: Layout
    evaluated_policy: str | None = None


class Saveable(NamedTuple):
    """A table as its file holds it."""

    array: Floats
    description: Description


def saveable(setup: Setup, q: Floats, policy: Ints | None = None, known: Collection[str] = SPECS) -> Saveable:
    """Only the `known` settings are recorded, so that somebody else's table is not described by our defaults."""
    world, settings = setup
    layout = Layout.for_saving(world, settings.order, settings.flat)
    names = [name for name in names_in("learner", "world") if name in known and settings[name] is not None]
    if settings.policy:  # such a table is no learner's, and its policy may be in a file that has gone
        names = [name for name in names if name in ("gamma", *names_in("world"))]
    names = [name for name in names if name != "visits" or settings.algorithm.keeps_episode]
    return Saveable(
        layout.write(world, q, policy),
        Description(world.definition, settings.only(*names), layout, settings.policy and str(settings.policy)),
    )


def description_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def check_can_save(path: Path, replace: bool) -> None:
    check_writable(path, replace)
    description_file = description_path(path)
    check_writable(description_file, replace or not _is_someone_elses(description_file))


def save_table(path: Path, table: Saveable) -> None:
    data, (definition, settings, layout, policy) = npy_bytes(table.array), table.description
    entry = {
        "sha256": _checksum(data),
        "world": {"name": definition.name, "file": format_world(definition)},
        "settings": settings.checked,
        "layout": {"axes": layout.axes, "order": layout.order},
    } | ({"policy": policy} if policy else {})
    # The description is written first and keeps the old table's entry, so a kill between the two leaves them matched.
    with one_save_at_a_time():
        kept = [old for old in _entries_for_existing(path) if old["sha256"] != entry["sha256"]]
        description = json.dumps({"format": FORMAT, "tables": [entry, *kept]}, indent=1, allow_nan=False) + "\n"
        write_whole((description_path(path), description.encode()), (path, data))


def save_result(path: Path, table: Saveable, replace: bool) -> None:
    """Save the outcome of a command whose path was checked when it began."""
    with saving_beside_newcomers([path], replace, _is_taken) as (place,):
        save_table(place, table)


def _is_taken(path: Path) -> bool:
    return os.path.exists(path) or _is_someone_elses(description_path(path))  # noqa: PTH110 (never raises)


def _is_someone_elses(description_file: Path) -> bool:
    return os.path.exists(description_file) and _entries_or_none(description_file) is None  # noqa: PTH110


def read_description(path: Path, data: bytes) -> Description | None:
    """None if there is no such file. One that cannot be used raises, for the caller to say so and go on without."""
    description_file = description_path(path)
    with errors_about(f"ignored {description_file.name}"):
        if not description_file.exists():
            return None
        try:
            entry = next((entry for entry in _entries(description_file) if entry["sha256"] == _checksum(data)), None)
            if entry is None:
                raise CliffError("it describes some other table")
            definition = definition_from_text(printable(entry["world"]["name"]), entry["world"]["file"])
            order = entry["layout"]["order"]
            layout = Layout(Choice(AXES).parse(entry["layout"]["axes"]), order and Order().parse(order))
            policy = printable(entry["policy"])[:80] if "policy" in entry else None
            return Description(definition, Overrides(entry["settings"], names_in("learner", "world")), layout, policy)
        except (KeyError, TypeError, AttributeError) as error:
            raise CliffError("it is damaged") from error


def _entries(description_file: Path) -> list[dict[str, Any]]:
    try:
        document = json.loads(read_bytes(description_file))
        version = document["format"]
        if type(version) is int and version > FORMAT:
            raise CliffError(f"it is in format {version}, from a later version of cliff-tui")
        return [entry for entry in document["tables"] if entry["sha256"]]
    except CliffError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise CliffError("it is damaged, or is not a table's description") from error


def _entries_or_none(description_file: Path) -> list[dict[str, Any]] | None:
    try:
        return _entries(description_file)
    except (CliffError, OSError):
        return None


def _entries_for_existing(path: Path) -> list[dict[str, Any]]:
    try:
        checksum = _checksum(read_bytes(path))
    except (CliffError, OSError):
        return []
    return [entry for entry in _entries_or_none(description_path(path)) or [] if entry["sha256"] == checksum]


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
