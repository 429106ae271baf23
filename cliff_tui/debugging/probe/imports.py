"""Steps into the script's imports: its own modules are watched as it is, and so are Gymnasium's environments."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Callable


class ImportWatcher:
    """A finder for `sys.meta_path`."""

    def __init__(
        self,
        folder: Path,
        compile_own: Callable[[str], CodeType],
        after_import: dict[str, Callable[[ModuleType], None]],
    ) -> None:
        self._folders, self._compile_own, self._after_import = {folder, Path.cwd()}, compile_own, after_import

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in sys.builtin_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or type(spec.loader) is not SourceFileLoader or not spec.origin:
            return None
        if name in self._after_import:
            spec.loader = _Loader(name, spec.origin, None, self._after_import[name])
        elif self._is_own(name, Path(spec.origin)):
            spec.loader = _Loader(name, spec.origin, self._compile_own, None)
        return spec

    def _is_own(self, name: str, file: Path) -> bool:
        """Below the script's folder or the one above it, or the working folder, and not installed there."""
        is_installed = bool({"site-packages", "dist-packages"} & set(file.parts)) or name.startswith("cliff_tui.")
        is_standard = Path(str(sys.modules["os"].__file__)).parent in file.parents
        roots = self._folders | {folder.parent for folder in self._folders}
        return not is_installed and not is_standard and bool(roots & set(file.resolve().parents))


class _Loader(SourceFileLoader):
    def __init__(
        self,
        name: str,
        file: str,
        compile_own: Callable[[str], CodeType] | None,
        after_import: Callable[[ModuleType], None] | None,
    ) -> None:
        super().__init__(name, file)
        self._compile_own, self._after_import = compile_own, after_import

    def get_code(self, fullname: str) -> CodeType | None:
        """Watched code is never cached, since it would then be run without `debug` too."""
        return self._compile_own(self.path) if self._compile_own else super().get_code(fullname)

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if self._after_import:
            self._after_import(module)
