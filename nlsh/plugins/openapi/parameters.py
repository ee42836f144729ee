"""An operation's parameters, and how each is written into a request."""

import json
from collections import Counter
from typing import Any, NamedTuple
from urllib.parse import quote

from nlsh.tools.schema import Schema, portable

_IGNORED_HEADERS = ("accept", "content-type", "authorization")
_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}


class Parameter(NamedTuple):
    name: str
    place: str  # path, query, header or cookie
    required: bool
    schema: Schema
    style: str  # "json" for a parameter described by `content`
    explode: bool

    def pairs(self, value: Any) -> list[tuple[str, str]]:
        """As query or form fields."""
        if self.style == "deepObject" and isinstance(value, dict):
            return [(f"{self.name}[{key}]", scalar(item)) for key, item in value.items()]
        if self.explode and isinstance(value, dict):
            return [(key, scalar(item)) for key, item in value.items()]
        if self.explode and isinstance(value, list):
            return [(self.name, scalar(item)) for item in value]
        return [(self.name, self.joined(value))]

    def joined(self, value: Any) -> str:
        return _DELIMITERS.get(self.style, ",").join(self._items(value))

    def segment(self, value: Any) -> str:
        """As part of a path, from which no value can climb out."""
        items = [quote(item, safe="") for item in self._items(value)]
        items = [item if item.strip(".") else item.replace(".", "%2E") for item in items]
        if self.style == "label":
            return "%2E" + ("." if self.explode else ",").join(items)
        if self.style == "matrix":
            start = f";{self.name}="
            return start + (start if self.explode else ",").join(items)
        return ",".join(items)

    def _items(self, value: Any) -> list[str]:
        if self.style == "json":
            return [json.dumps(value)]
        if isinstance(value, dict):
            pairs = [(key, scalar(item)) for key, item in value.items()]
            return ["=".join(p) for p in pairs] if self.explode else [s for p in pairs for s in p]
        return [scalar(item) for item in (value if isinstance(value, list) else [value])]


def scalar(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def by_argument(written: list[Any], *, has_body: bool) -> dict[str, Parameter]:
    """Later ones override. A name used in two places gets the place as a suffix."""
    merged = {(item["name"], item["in"]): item for item in written}
    parameters = [
        _parameter(item)
        for (name, place), item in merged.items()
        if not (place == "header" and name.lower() in _IGNORED_HEADERS)
    ]
    uses = Counter([parameter.name for parameter in parameters] + ["body"] * has_body)
    return {p.name if uses[p.name] == 1 else f"{p.name}_{p.place}": p for p in parameters}


def _parameter(item: Any) -> Parameter:
    place, schema = item["in"], item.get("schema")
    style = item.get("style", "form" if place in ("query", "cookie") else "simple")
    if content := item.get("content"):
        style, schema = "json", next(iter(content.values())).get("schema")
    schema = portable({"allOf": [schema], "description": item.get("description")})
    required = place == "path" or bool(item.get("required"))
    explode = item.get("explode", style == "form")
    return Parameter(str(item["name"]), place, required, schema, style, explode)
