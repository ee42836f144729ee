"""Which language to answer in."""

import os
import re
from functools import cache
from typing import Any

_QUOTED = r"\"[^\"]*\"|(?<!\w)'[^']*'|“[^”]*”|「[^」]*」|《[^》]*》"
_ENGLISH = (
    r"(?i)(?<!\S)(?:all|and|are|as|called|copy|create|delete|for|from|how|in|into|is|list|make|me"
    r"|move|my|named|of|open|put|read|remove|rename|search|show|the|to|what|where|with)(?!\S)"
)


def locale_language() -> str:
    variables = ("LC_ALL", "LC_MESSAGES", "LANG")
    locale = next(filter(None, map(os.environ.get, variables)), "").lower()
    if not locale.startswith("zh"):
        return "en"
    return "zh-Hant" if any(mark in locale for mark in ("tw", "hk", "mo", "hant")) else "zh-Hans"


def of(request: str, folder: str, otherwise: str) -> str:
    """The language of a request's own words, leaving aside the names in it."""
    from nlsh.routers.literal import VERBS

    text = request[:1000]
    words = re.sub(_QUOTED, " ", text).split() if not text.isascii() else text.split()
    if not words:
        return otherwise
    if words[0].lower() in VERBS:
        return "en" if re.search(_ENGLISH, " ".join(words[1:])) else otherwise
    if not text.isascii():
        words = [word for word in words if not os.path.lexists(os.path.join(folder, word))]
    own = " ".join(words)
    if any(map(_is_kana_or_hangul, own)):
        return "en"
    if not (chinese := "".join(filter(_is_han, own))):
        return "en" if len(words) > 1 else otherwise
    if not _is_han(own[0]) and re.search(_ENGLISH, own):
        return "en"
    return _script(chinese, otherwise)


def _is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def _is_kana_or_hangul(character: str) -> bool:
    return "\u3041" <= character <= "\u30fa" or "\uac00" <= character <= "\ud7a3"


def _script(chinese: str, otherwise: str) -> str:
    if _converter("t2s").convert(chinese) != chinese:
        return "zh-Hant"
    # Many characters are the same in both scripts, and then say nothing.
    if otherwise == "zh-Hant" and _converter("s2tw").convert(chinese) == chinese:
        return "zh-Hant"
    return "zh-Hans"


@cache
def _converter(direction: str) -> Any:
    from opencc import OpenCC

    return OpenCC(direction)
