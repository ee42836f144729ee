"""Globs and regular expressions as users give them."""

import fnmatch
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from nlsh import limits
from nlsh.errors import Refused, Unclear
from nlsh.messages import t

if TYPE_CHECKING:
    import regex

_MAGIC = re.compile(r"[*?]|\[.+\]")


def is_glob(text: str) -> bool:
    return bool(_MAGIC.search(text))


def escape_glob(text: str) -> str:
    return re.sub(r"[*?[]", r"[\g<0>]", text)


def with_any_separator(glob: str) -> str:
    """People type a space where a name has `_`, `-` or an odd space."""
    return re.sub(r"(?<=\w) (?=\w)", "[ _\u00a0\u202f-]", glob)


def any_glob(globs: Iterable[str], *, exact: bool = False) -> str:
    """A regex for whole names. Unless `exact`, letter case and Unicode form do not matter."""
    if exact:
        return "(?:" + "|".join(map(fnmatch.translate, globs)) + ")"
    forms = {unicodedata.normalize(form, glob) for glob in globs for form in ("NFC", "NFD", "NFKC")}
    return "(?i:" + "|".join(map(fnmatch.translate, sorted(forms))) + ")"


def user_regex(
    pattern: str, *, ignore_case: bool = False, multiline: bool = False
) -> "regex.Pattern[str]":
    """Use the result with `timeout=limits.REGEX_SECONDS`, inside `regex_time_limit()`."""
    import regex

    try:
        return regex.compile(pattern, regex.IGNORECASE * ignore_case | regex.MULTILINE * multiline)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise Unclear(
            t("“{pattern}” is not a regular expression: {reason}", pattern=pattern, reason=error)
        ) from None


@contextmanager
def regex_time_limit() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise Refused(
            t("That regular expression takes over {count} seconds.", count=limits.REGEX_SECONDS),
            hint=t("Try a simpler one."),
        ) from None
