"""mkdir and cd."""

from dataclasses import dataclass

from nlsh.disk.steps import MakeFolder
from nlsh.errors import Unclear
from nlsh.messages import some_of, t
from nlsh.tools import names
from nlsh.tools.base import Answer, Proposal, ToolArgs, Workspace, file_tool


@dataclass(kw_only=True, eq=False, repr=False)
class MkdirArgs(ToolArgs):
    paths: list[str]
    """The new folders; missing parents are made too."""


@dataclass(kw_only=True, eq=False, repr=False)
class CdArgs(ToolArgs):
    path: str = ""
    """A folder; .. goes up, and ~ to the top."""


@file_tool("mkdir")
def mkdir(args: MkdirArgs, workspace: Workspace) -> Proposal:
    """Create folders."""
    if not args.paths:
        raise Unclear(t("What should the folder be called?"), hint=t("Give its name."))
    paths = list(dict.fromkeys(names.new_path(workspace, typed) for typed in args.paths))
    if there := [workspace.shown(path) for path in paths if workspace.view.is_folder(path)]:
        workspace.notes.append(t("Already there: {names}.", names=some_of(there)))
    return Proposal([MakeFolder(path) for path in paths], results=paths)


@file_tool("cd", read_only=True)
def cd(args: CdArgs, workspace: Workspace) -> Answer:
    """Change the current folder, and show it."""
    is_top = args.path in ("", "~")
    workspace.folder = (
        workspace.view.sandbox.root if is_top else names.existing_folder(workspace, args.path)
    )
    return Answer(workspace.folder)
