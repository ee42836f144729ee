"""Splits a line as a shell would, or says that it is not plain shell."""

import codecs
import os
import re
from typing import NamedTuple

from nlsh.routers.base import Unsure
from nlsh.tools.patterns import escape_glob

_PART = re.compile(
    r"""(?P<end>&&|[;\n])|(?P<space>[^\S\n]+)|(?P<redirect>>>?)
    |\$'(?P<escaped>(?:[^'\\]|\\.)*)'|'(?P<single>[^']*)'|"(?P<double>(?:[^"\\$`]|\\.)*)"
    |\\(?P<character>.)|(?P<bare>[^\s'"\\;&|<>$`]+)|(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)


class NotLiteral(Unsure):
    def __init__(self) -> None:
        super().__init__("")


class Word(NamedTuple):
    text: str
    glob: str  # with the quoted parts escaped
    bare: bool

    @classmethod
    def from_shell(cls, text: str) -> "Word":
        return cls(text, text, " " not in text)


def split(line: str) -> list[list[Word]]:
    """The commands on a line. Pipes, variables and substitutions are not understood."""
    commands: list[list[Word]] = [[]]
    inside_word = False
    for match in _PART.finditer(line):
        kind, words = match.lastgroup or "other", commands[-1]
        text = match[kind]
        if kind == "other":
            raise NotLiteral
        if kind == "end":
            commands.append([])
        elif kind == "redirect":
            words.append(Word(text, text, True))
        elif kind != "space":
            text = _unquoted(kind, text)
            so_far = words.pop() if inside_word else Word("", "", True)
            glob = text if kind == "bare" else escape_glob(text)
            words.append(
                Word(so_far.text + text, so_far.glob + glob, so_far.bare and kind == "bare")
            )
        inside_word = kind not in ("end", "redirect", "space")
    return [words for words in commands if words]


def _unquoted(kind: str, text: str) -> str:
    if kind == "double":
        return re.sub(r'\\([$`"\\])', r"\1", text)
    if kind == "escaped":
        try:
            return os.fsdecode(codecs.escape_decode(os.fsencode(text))[0])
        except ValueError:
            raise NotLiteral from None
    return text
