"""Finds tools by name. A tool's module is imported when it is first needed."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module

from nlsh.errors import Unclear
from nlsh.messages import t
from nlsh.tools.base import FILE_TOOLS, Tool

CORE = ("list", "move", "copy", "delete")
_MODULES = {
    "list": "listing",
    "move": "transfer",
    "copy": "transfer",
    "delete": "delete",
    "rename": "rename",
    "mkdir": "folders",
    "cd": "folders",
    "read": "read",
    "search": "search",
    "write": "write",
    "link": "link",
    "chmod": "chmod",
    "organize": "organize",
    "duplicates": "duplicates",
    "archive": "archive",
    "extract": "extract",
    "undo": "history",
    "redo": "history",
    "history": "history",
    "trash": "trash",
}


class Registry:
    """The file tools, and the user's own, which `load_added` supplies on demand."""

    def __init__(self, load_added: Callable[[], list[Tool]] = list) -> None:
        self._load_added = load_added

    @cached_property
    def added(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self._load_added()}

    def get(self, name: str) -> Tool:
        if name in _MODULES:
            import_module(f"nlsh.tools.{_MODULES[name]}")
            return FILE_TOOLS[name]
        if name in self.added:
            return self.added[name]
        raise Unclear(
            t("There is no tool named {name}.", name=name), hint=t("`nlsh tools` lists them.")
        )

    def all(self) -> list[Tool]:
        return [self.get(name) for name in (*_MODULES, *self.added)]
