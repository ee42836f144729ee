"""Function specs and argument checks, both from a tool's pydantic schema."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from nlsh.errors import Unclear
from nlsh.messages import t


@cache
def _adapter(arguments_type: type) -> TypeAdapter[Any]:
    return TypeAdapter(arguments_type)


def function_spec(name: str, description: str, arguments_type: type) -> dict[str, Any]:
    parameters = _adapter(arguments_type).json_schema()
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def validated(name: str, arguments_type: type, arguments: object) -> dict[str, Any]:
    adapter = _adapter(arguments_type)
    try:
        return dict(adapter.dump_python(adapter.validate_python(arguments), exclude_defaults=True))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
        raise Unclear(
            t("Bad arguments for {tool}: {faults}", tool=name, faults="; ".join(faults))
        ) from None
