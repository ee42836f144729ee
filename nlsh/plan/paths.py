"""Paths as people read them, and as shells do."""

import os
import re
from collections.abc import Iterator

_PLAIN = re.compile(r"[\w@%+,./:-][\w@%+=,./:~-]*")
_DOUBLE_EXTENSION = re.compile(r"(?<=.)\.tar\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}


def relative(path: str, folder: str) -> str:
    if path.startswith(folder) and path[len(folder) : len(folder) + 1] == "/":
        return path[len(folder) + 1 :]
    return os.path.relpath(path, folder)


def ancestors(path: str) -> Iterator[str]:
    """The folders above an absolute path, nearest first, without "/"."""
    while path := path.rpartition("/")[0]:
        yield path


def split_extension(name: str) -> tuple[str, str]:
    """("a", ".tar.gz") or ("a", ".pdf"). "v1.2 final" and ".env" have no extension."""
    if double := _DOUBLE_EXTENSION.search(name):
        return name[: double.start()], double[0]
    stem, extension = os.path.splitext(name)
    letters = extension[1:]
    if letters.isascii() and letters.isalnum() and not letters.isdigit():
        return stem, extension
    return name, ""


def can_be_stored(text: str) -> bool:
    """JSON can carry half of a surrogate pair, which no file or name can hold."""
    return text.isascii() or not re.search("[\ud800-\udc7f\udd00-\udfff]", text)


def _is_visible(character: str) -> bool:
    return character.isprintable() or character in "\u00a0\u202f\u3000\u200d"


def _escaped(character: str) -> str:
    raw = character.encode(
        errors="surrogateescape" if "\udc80" <= character <= "\udcff" else "replace"
    )
    return _ESCAPES.get(character) or "".join(f"\\x{byte:02x}" for byte in raw)


def printable(text: str, keep: str = "") -> str:
    """Text that cannot steer a terminal: control codes and stray bytes are spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c in keep or _is_visible(c) else _escaped(c) for c in text)


def quote(word: str) -> str:
    """A word that is safe both to show and to paste into bash or zsh."""
    if _PLAIN.fullmatch(word):
        return word
    if printable(word) == word:
        return "'" + word.replace("'", "'\\''") + "'"
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"


def operand(path: str, folder: str) -> str:
    """A path as a shell word that no command takes for an option."""
    shown = relative(path, folder)
    return quote("./" + shown if shown.startswith(("-", "~", "@")) else shown)
