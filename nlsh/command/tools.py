"""nlsh tools."""

import json

from nlsh.command.spec import subcommands
from nlsh.messages import t
from nlsh.terminal.screen import out
from nlsh.tools.registry import Registry


def show_tools(registry: Registry, *, as_json: bool) -> int:
    specs = [tool.spec() for tool in registry.all()]
    if as_json:
        out.write(json.dumps(specs) + "\n")
        return 0
    functions = [spec["function"] for spec in specs]
    room = min(max(len(function["name"]) for function in functions), out.size.columns // 3)
    summaries = _summaries()
    for function in functions:
        about = " ".join(function.get("description", "").split("\n\n")[0].split())
        out.hang(
            (f"{function['name']:{room}}  ", "bold"), (summaries.get(function["name"], about), "")
        )
    return 0


def _summaries() -> dict[str, str]:
    """For people, in their language. A tool's own description is written for a model."""
    as_commands = ("undo", "redo", "history", "trash")
    return {
        "list": t("List, find, count or measure files and folders."),
        "move": t("Move files or folders."),
        "copy": t("Copy files or folders."),
        "delete": t("Move files or folders to the trash."),
        "rename": t("Rename files or folders, one or many."),
        "mkdir": t("Create folders."),
        "cd": t("Change the current folder, and show it."),
        "read": t("Show the text in files, or count its lines or words."),
        "search": t("Show the lines in files that hold some text."),
        "write": t("Create text files, append to them, or replace text in them."),
        "link": t("Create a link to a file or folder."),
        "chmod": t("Change permissions."),
        "organize": t("Sort files into subfolders, or flatten subfolders."),
        "duplicates": t("Find files with identical contents."),
        "archive": t("Pack files or folders into a zip, tar or gz archive."),
        "extract": t("Unpack zip, tar or gz archives."),
    } | {command.name: command.help for command in subcommands() if command.name in as_commands}
