"""nlsh tools."""

import json

from nlsh.terminal.screen import out
from nlsh.tools.registry import Registry


def show_tools(registry: Registry, *, as_json: bool) -> int:
    specs = [tool.spec() for tool in registry.all()]
    if as_json:
        out.write(json.dumps(specs) + "\n")
        return 0
    functions = [spec["function"] for spec in specs]
    room = min(max(len(function["name"]) for function in functions), out.size.columns // 3)
    for function in functions:
        about = " ".join(function.get("description", "").split("\n\n")[0].split())
        out.hang((f"{function['name']:{room}}  ", "bold"), (about, ""))
    return 0
