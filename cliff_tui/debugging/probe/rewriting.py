"""Compiles the script so that its writes can be seen. They do what they did, and every line keeps its number.

Q[s][a] += change      runs as      __cliff_target__(site, Q, s)[a] += change
Q += change            runs between __cliff_before__(site, Q) and __cliff_after__(site, Q)
"""

from __future__ import annotations

import ast
import copy
from types import CodeType
from typing import Any, Callable

TARGET, BEFORE, AFTER = "__cliff_target__", "__cliff_before__", "__cliff_after__"

# These compile a function again, or send it to another process, where the three names above mean nothing.
_RECOMPILERS = {"numba", "jax", "joblib", "dask", "ray"}


def compile_watched(source: bytes, file: str, new_site: Callable[[str, int], int]) -> CodeType:
    tree = ast.parse(source, file)
    rewriter = _Rewriter(lambda line: new_site(file, line), bool(imported_packages(tree) & _RECOMPILERS))
    return compile(ast.fix_missing_locations(rewriter.visit(tree)), file, "exec", dont_inherit=True)


def imported_packages(tree: ast.AST) -> set[str]:
    modules = [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and not node.level]
    return {module.partition(".")[0] for module in modules}


class _Rewriter(ast.NodeTransformer):
    def __init__(self, new_site: Callable[[int], int], spares_functions: bool) -> None:
        self._new_site, self._spares_functions = new_site, spares_functions

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if self._spares_functions else self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if not isinstance(node.ctx, ast.Store):
            return node
        root = node.value
        keys: list[ast.expr] = []
        while isinstance(root, ast.Subscript) and _is_plain(root.slice):
            keys.insert(0, _without_index(root.slice))
            root = root.value
        node.value = ast.copy_location(_call(TARGET, self._new_site(node.lineno), root, *keys), node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return self._between_hooks(node, node.target) if _dotted_name(node.target) else self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        """`Q = Q + change` is taken as `Q += change`."""
        first, name = node.value, _dotted_name(node.targets[0])
        while isinstance(first, ast.BinOp):
            first = first.left
        if name and first is not node.value and _dotted_name(first) == name:
            return self._between_hooks(node, first)
        return self.generic_visit(node)

    def _between_hooks(self, statement: ast.stmt, variable: Any) -> list[ast.stmt]:
        site, value = self._new_site(statement.lineno), copy.copy(variable)
        value.ctx = ast.Load()
        before, after = (ast.copy_location(ast.Expr(_call(hook, site, value)), statement) for hook in (BEFORE, AFTER))
        return [before, statement, after]


def _call(hook: str, site: int, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(hook, ast.Load()), [ast.Constant(site), *arguments], [])


def _dotted_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        owner = _dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _is_plain(key: ast.AST) -> bool:
    return not any(isinstance(node, ast.Slice) for node in ast.walk(key))


def _without_index(key: Any) -> ast.expr:
    """Python 3.8 wraps each key in a node of its own."""
    return key.value if type(key).__name__ == "Index" else key
