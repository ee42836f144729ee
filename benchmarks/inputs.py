"""Makes the files to work on, and counts them afterwards."""

import os
import random
import shutil
from collections.abc import Iterable
from pathlib import Path

EXTENSIONS = ("pdf", "jpg", "txt", "log", "csv", "mp3", "png", "py", "docx", "mp4")
LOG_ENDING = "ERROR the disk is full"
_FILES_IN_A_LEAF = 100


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def mixed_names(count: int) -> list[str]:
    """A tenth have each extension."""
    return [f"file{number:06}.{EXTENSIONS[number % 10]}" for number in range(count)]


def fill(folder: Path, names: Iterable[str], content: bytes = b"") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        with open(f"{folder}/{name}", "wb", buffering=0) as file:
            file.write(content)


def tree(folder: Path, files: int) -> None:
    """Empty files, a hundred to a folder, two levels down. One more is named needle.txt."""
    for leaf in range(max(1, files // _FILES_IN_A_LEAF)):
        last = folder / f"part{leaf // 100}" / f"leaf{leaf % 100}"
        fill(last, mixed_names(_FILES_IN_A_LEAF))
    fill(last, ["needle.txt"], b"the quick brown fox\n")


def with_copies(folder: Path, files: int) -> set[str]:
    """Files of 1 to 8 kB, of which each tenth is a copy. Returns the names of the copies."""
    chance, copies, content = random.Random(0), set(), b""
    for number, name in enumerate(mixed_names(files)):
        if number % 10 == 9:
            copies.add(name)
        else:
            content = chance.randbytes(chance.randrange(1024, 8192))
        fill(folder, [name], content)
    return copies


def log(path: Path, size: int) -> int:
    """A log whose last line is LOG_ENDING. Returns its number of lines."""
    chance = random.Random(0)
    block = "".join(
        f"2026-03-{n % 28 + 1:02} 12:{n % 60:02}:00 INFO GET /items/{chance.getrandbits(32)} 200\n"
        for n in range(20_000)
    ).encode()
    repeats = max(1, size // len(block))
    with path.open("wb") as file:
        file.writelines(block for _ in range(repeats))
        file.write(f"{LOG_ENDING}\n".encode())
    return repeats * block.count(b"\n") + 1


def count(folder: Path, ending: str = "") -> int:
    return sum(name.endswith(ending) for name in os.listdir(folder)) if folder.is_dir() else 0
