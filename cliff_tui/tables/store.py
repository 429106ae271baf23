"""Saving a table with its description beside it, and finding that description again."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.errors import CliffError, about
from cliff_tui.files.disk import check_writable, read_bytes, write_whole
from cliff_tui.files.npy import npy_bytes
from cliff_tui.learning.kinds import Choice, Order
from cliff_tui.learning.settings import SPECS, names_in, parse_settings
from cliff_tui.learning.setup import Setup
from cliff_tui.tables.layout import AXES, Layout
from cliff_tui.words import printable
from cliff_tui.worlds.catalogue import plan_from_text
from cliff_tui.worlds.plans import Plan
from cliff_tui.worlds.world import Floats, Ints
from cliff_tui.worlds.worldfile import format_world

FORMAT = 1


class Description(NamedTuple):
    plan: Plan
    settings: dict[str, Any]
    layout: Layout


def description_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def check_can_save(path: Path, replace: bool) -> None:
    check_writable(path, replace)
    beside = description_path(path)
    with about(beside):
        is_ours = not beside.is_file() or _entries_or_none(beside) is not None
    check_writable(beside, replace or is_ours)


def save_table(
    path: Path,
    setup: Setup,
    q: Floats,
    epsilon: float | None = None,
    policy: Ints | None = None,
    known: Collection[str] = SPECS,
) -> None:
    """`epsilon` is how far it had decayed. With `policy`, `argmax` in the saved file takes those of any tied moves.

    Only the `known` settings are recorded, so that somebody else's table is not described by our defaults.
    """
    world, settings = setup
    layout = Layout.for_saving(world, settings.order, settings.flat)
    columns = layout.write(world, world.clean_table(q)).reshape(q.shape)
    if policy is not None:
        chosen = policy if layout.actions is None else layout.actions.argsort()[policy]
        tied = columns == columns.max(axis=1, keepdims=True)
        ahead = tied & (np.arange(world.width) < chosen[:, None]) & world.active[:, None]
        columns = np.where(ahead, np.nextafter(columns, -np.inf), columns)
    data = npy_bytes(columns.reshape(layout.shape(world)))

    values = settings.as_dict() | ({} if epsilon is None else {"epsilon": epsilon})
    entry = {
        "sha256": _checksum(data),
        "world": {"name": world.plan.name, "file": format_world(world.plan)},
        "settings": {
            name: values[name] for name in names_in("learner", "world") if name in known and values[name] is not None
        },
        "layout": {"axes": layout.axes, "order": layout.order},
    }
    # The description lands first and keeps the old table's entry, so a kill between the two leaves them matched.
    kept = [old for old in _entries_for_existing(path) if old["sha256"] != entry["sha256"]]
    description = json.dumps({"format": FORMAT, "tables": [entry, *kept]}, indent=1, allow_nan=False) + "\n"
    write_whole((description_path(path), description.encode()), (path, data))


def read_description(path: Path, data: bytes) -> Description | None:
    """None if there is no such file. One that cannot be used raises, for the caller to say so and go on without."""
    beside = description_path(path)
    with about(f"ignored {beside.name}"):
        if not beside.exists():
            return None
        try:
            entry = next((entry for entry in _entries(beside) if entry["sha256"] == _checksum(data)), None)
            if entry is None:
                raise CliffError("it describes some other table")
            plan = plan_from_text(printable(entry["world"]["name"]), entry["world"]["file"])
            order = entry["layout"]["order"]
            layout = Layout(Choice(AXES).parse(entry["layout"]["axes"]), order and Order().parse(order))
            return Description(plan, parse_settings(entry["settings"], names_in("learner", "world")), layout)
        except (KeyError, TypeError, AttributeError) as error:
            raise CliffError("it is damaged") from error


def _entries(beside: Path) -> list[dict[str, Any]]:
    try:
        document = json.loads(read_bytes(beside))
        version = document["format"]
        if type(version) is int and version > FORMAT:
            raise CliffError(f"it is in format {version}, from a later version of cliff-tui")
        return [entry for entry in document["tables"] if entry["sha256"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise CliffError("it is damaged, or is not a table's description") from error


def _entries_or_none(beside: Path) -> list[dict[str, Any]] | None:
    try:
        return _entries(beside)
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
