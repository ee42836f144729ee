"""What the executor does, as the journal stores it. Nearly everything is one rename."""

from typing import Literal, NamedTuple

Kind = Literal[
    "move",
    "trash",  # the target is the trash item
    "restore",  # the source is the trash item
    "create",  # a finished file leaves its scratch name
    "mkdir",  # so does a new folder
    "rmdir",  # an empty folder takes a scratch name, and goes when the plan is complete
    "arrive",  # half of a move between volumes: the copy leaves its scratch name
    "depart",  # the other half: the original takes one
    "chmod",  # no rename; `mode` becomes `value`
    "touch",  # no rename; `mtime_ns` becomes `value`
]


class Record(NamedTuple):
    """The numbers describe the thing acted on, so that the disk can tell whether it happened."""

    kind: Kind
    source: str
    target: str
    inode: int
    size: int
    mtime_ns: int
    mode: int
    value: int = 0
    carried: bool = False  # no rename of its own: it says what others, or the clearing up, achieve


def scratch_prefix(token: str) -> str:
    """How every temporary name of one plan starts."""
    return f".nlsh-{token}-"
