"""Messages in the user's language. The English text is the key into each catalogue."""

import errno
import os
from functools import cache

_language = "en"


def use_language(language: str) -> None:
    global _language
    _language = language


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    import json

    path = os.path.join(os.path.dirname(__file__), "catalogues", f"{language}.json")
    with open(path, encoding="utf-8") as file:
        return dict(json.load(file))


def t(template: str, /, **values: object) -> str:
    """Translate and fill in. The template must be a literal, so that catalogues can be checked."""
    return _catalogue(_language).get(template, template).format(**values)


def tn(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `t`, with `{count}`. Chinese has no plural, so catalogues hold only `many`."""
    template = _catalogue(_language).get(many, one if count == 1 else many)
    return template.format(count=f"{count:,}", **values)


def reason_for(error: BaseException) -> str:
    """Why something failed. The system's wording is English, so its usual reasons are here."""
    usual = {
        errno.EACCES: t("Permission denied"),
        errno.EPERM: t("Operation not permitted"),
        errno.ENOENT: t("No such file or directory"),
        errno.ENOTDIR: t("Not a directory"),
        errno.EISDIR: t("Is a directory"),
        errno.ENOTEMPTY: t("Directory not empty"),
        errno.ENAMETOOLONG: t("File name too long"),
        errno.ENOSPC: t("No space left on device"),
        errno.EROFS: t("Read-only file system"),
    }
    if isinstance(error, OSError) and error.errno and error.strerror:
        is_the_systems = error.strerror == os.strerror(error.errno)
        return usual.get(error.errno, error.strerror) if is_the_systems else error.strerror
    return str(error).rstrip(".") or type(error).__name__


def human_size(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if size < 1000:
            return f"{size:.1f} {unit}" if size < 10 and unit != "B" else f"{size:.0f} {unit}"
        size /= 1024
    return f"{size:.1f} TB"


def some_of(names: list[str], most: int = 5) -> str:
    shown = ", ".join(names[:most])
    if len(names) <= most:
        return shown
    return t("{names} and {count} more", names=shown, count=f"{len(names) - most:,}")


def redacted(text: str, *keys: str) -> str:
    for key in keys:
        if len(key) > 5:  # a shorter one is a placeholder, and would match ordinary words
            text = text.replace(key, "***")
    return text
