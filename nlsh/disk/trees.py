"""Walking and erasing what lies inside an open folder, without following links."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

from nlsh import limits
from nlsh.disk import syscalls
from nlsh.disk.folders import listable
from nlsh.errors import Refused
from nlsh.messages import t

_UNLINKERS = 16


def statuses(
    folder: int | None, name: str, *, best_effort: bool = False, depth: int = 0
) -> Iterator[os.stat_result]:
    """Of an entry and all below it. `best_effort` passes over what is unreadable or too deep."""
    try:
        status = os.lstat(name, dir_fd=folder)
        yield status
        if stat.S_ISDIR(status.st_mode):
            limits.check_nesting(depth)
            with listable(folder, name) as inside:
                for child in os.listdir(inside):
                    yield from statuses(inside, child, best_effort=best_effort, depth=depth + 1)
    except (PermissionError, Refused):
        if not best_effort:
            raise


def erase(folder: int, name: str) -> None:
    """Remove an entry for good, however deep, read-only folders included."""
    try:
        status = os.lstat(name, dir_fd=folder)
    except FileNotFoundError:
        return
    if not stat.S_ISDIR(status.st_mode):
        os.unlink(name, dir_fd=folder)
        return
    _unlock(folder, name, status)
    with listable(folder, name) as top:
        pending = _erase_files(top, status.st_dev)
        while pending:
            _erase_level(top, pending, status.st_dev)
    os.rmdir(name, dir_fd=folder)


def _erase_level(top: int, pending: list[str], device: int) -> None:
    """Erase one subfolder of `top` by lifting its own subfolders there, so nothing recurses."""
    name = pending.pop()
    with listable(top, name) as inside:
        for child in _erase_files(inside, device):
            pending.append(os.urandom(8).hex())
            os.rename(child, pending[-1], src_dir_fd=inside, dst_dir_fd=top)
    os.rmdir(name, dir_fd=top)


def _erase_files(folder: int, device: int) -> list[str]:
    """Returns the subfolders that are left."""
    if os.fstat(folder).st_dev != device:
        raise Refused(t("Another disk is mounted inside that folder."), hint=t("Unmount it first."))
    subfolders, files = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                _unlock(folder, entry.name, entry.stat(follow_symlinks=False))
                subfolders.append(entry.name)
            else:
                files.append(entry.name)
    unlink_all(folder, files)
    return subfolders


def unlink_all(folder: int, names: list[str]) -> None:
    """Many go side by side, since each may wait for the disk to discard its blocks."""

    def unlink(part: list[str]) -> None:
        for name in part:
            with suppress(FileNotFoundError):
                os.unlink(name, dir_fd=folder)

    if len(names) < _UNLINKERS * 16:
        unlink(names)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_UNLINKERS) as pool:
        list(pool.map(unlink, (names[start::_UNLINKERS] for start in range(_UNLINKERS))))


def _unlock(folder: int, name: str, status: os.stat_result) -> None:
    if status.st_uid == os.geteuid() and status.st_mode & 0o700 != 0o700:
        syscalls.change_mode(folder, name, 0o700)
