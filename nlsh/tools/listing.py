"""list."""

from dataclasses import dataclass
from typing import Literal

from nlsh.messages import t
from nlsh.plan.summary import count_of
from nlsh.tools.base import Answer, Workspace, file_tool
from nlsh.tools.select import select
from nlsh.tools.selection import Selection


@dataclass(kw_only=True, eq=False, repr=False)
class ListArgs(Selection):
    show: Literal["names", "count", "total_size", "usage", "tree"] = "names"
    """usage: what takes up space."""


@file_tool("list", read_only=True)
def list_entries(args: ListArgs, workspace: Workspace) -> Answer:
    """List, find, count or measure files and folders."""
    entries = select(args, workspace, changing=False, open_folders=True)
    message = count_of(entries) if entries else t("Nothing matches.")
    return Answer(entries=entries, message=message, style="listing")
