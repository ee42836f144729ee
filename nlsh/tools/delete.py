"""delete."""

from nlsh.disk.steps import Step, Trash
from nlsh.tools.base import Workspace, file_tool
from nlsh.tools.select import select_whole
from nlsh.tools.selection import Selection


@file_tool("delete")
def delete(args: Selection, workspace: Workspace) -> list[Step]:
    """Move files or folders to the trash."""
    return [Trash(part.path) for taken in select_whole(args, workspace) for part in taken.parts]
