"""`from nlsh import tool`: a typed Python function as a tool. See docs/extending.md."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, TypeGuard, TypeVar, cast, get_args, overload

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic_core import to_json

from nlsh.disk.steps import Link, Step, Transfer, Write
from nlsh.errors import Failed, NlshError
from nlsh.messages import t
from nlsh.plan.plan import Effect
from nlsh.plugins.base import AddedTool
from nlsh.settings import Settings
from nlsh.tools.base import Answer, Result, Workspace
from nlsh.tools.schema import function_spec, parsed

Function = TypeVar("Function", bound=Callable[..., Any])
_MARK = "__nlsh_tool__"


class _Options(NamedTuple):
    name: str | None
    schema: type[BaseModel] | None
    read_only: bool
    outbound: bool


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(
    *,
    name: str | None = None,
    schema: type[BaseModel] | None = None,
    read_only: bool = False,
    outbound: bool = True,
) -> Callable[[Function], Function]: ...
def tool(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    schema: type[BaseModel] | None = None,
    read_only: bool = False,
    outbound: bool = True,
) -> Function | Callable[[Function], Function]:
    """Mark a typed function, sync or async, as a tool. Its docstring is what the model reads.

    Args:
        name: The tool's name, if not the function's.
        schema: A pydantic model whose fields are the arguments, in place of the signature.
        read_only: It changes nothing, so it runs without asking.
        outbound: Its arguments may leave the machine.
    """

    def mark(function: Function) -> Function:
        setattr(function, _MARK, _Options(name, schema, read_only, outbound))
        return function

    return mark(function) if function else mark


def is_tool(member: object) -> TypeGuard[Callable[..., object]]:
    return isinstance(inspect.getattr_static(member, _MARK, None), _Options)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]


class FunctionTool(AddedTool):
    def __init__(self, function: Callable[..., Any], settings: Settings) -> None:
        from docstring_parser import parse

        options: _Options = getattr(function, _MARK)
        self._function, self._settings = function, settings
        self.name = options.name or function.__name__
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", self.name):
            raise ValueError(t("a tool's name is up to 64 ASCII letters, digits, _ or -"))
        docstring = parse(inspect.getdoc(function) or "")
        if not docstring.description:
            raise ValueError(t("a tool needs a docstring"))
        signature = inspect.signature(function, eval_str=True)
        self._parameters = list(signature.parameters.values())
        own = [p for p in self._parameters if p.annotation not in (Workspace, Settings)]
        self._schema = (
            options.schema
            or (own[0].annotation if len(own) == 1 and _is_model(own[0].annotation) else None)
            or _model(self.name, own, {p.arg_name: p.description for p in docstring.params})
        )
        self._spec = function_spec(self.name, docstring.description, self._schema)
        self._plans = _names_steps(signature.return_annotation)
        self.read_only, self.outbound = options.read_only and not self._plans, options.outbound
        self.is_effect = not (self.read_only or self._plans)
        self.is_independent = self.read_only and all(
            parameter.annotation is not Workspace for parameter in self._parameters
        )

    def spec(self) -> dict[str, Any]:
        return self._spec

    def validate(self, arguments: object) -> dict[str, Any]:
        parsed(self.name, self._schema, arguments)
        return dict(cast("dict[str, Any]", arguments))

    def run(self, arguments: dict[str, Any], workspace: Workspace) -> Result:
        if self.is_effect:
            shown = ", ".join(f"{name}={_text(value, True)}" for name, value in arguments.items())
            return Effect(f"{self.name}({shown})", lambda: self._answer(arguments, workspace).text)
        if not self._plans:
            return self._answer(arguments, workspace)
        steps = self._call(arguments, workspace) or []
        steps = steps if isinstance(steps, list | tuple) else [steps]
        return [_anchored(step, workspace) for step in steps]

    def _answer(self, arguments: dict[str, Any], workspace: Workspace) -> Answer:
        result = self._call(arguments, workspace)
        if isinstance(result, list) and any(isinstance(item, Step) for item in result):
            raise Failed(
                t("{tool} returned steps, which were not run.", tool=self.name),
                hint=t("Annotate its return type as list[Step]."),
            )
        return result if isinstance(result, Answer) else Answer(_text(result))

    def _call(self, arguments: dict[str, Any], workspace: Workspace) -> Any:
        given = parsed(self.name, self._schema, arguments)
        supplied = ((Workspace, workspace), (Settings, self._settings), (self._schema, given))
        values = {
            p.name: v for p in self._parameters for kind, v in supplied if p.annotation is kind
        }
        if not any(value is given for value in values.values()):
            values |= dict(given)
        try:
            with redirect_stdout(sys.stderr):  # standard output may be carrying JSON
                result = self._function(**values)
                if inspect.iscoroutine(result):
                    import asyncio

                    return asyncio.run(result)
                return list(result) if inspect.isgenerator(result) else result
        except NlshError:
            raise
        except (Exception, SystemExit) as error:
            message = t("{tool} failed: {error}", tool=self.name, error=described(error))
            raise Failed(message) from None


def _is_model(annotation: object) -> bool:
    return inspect.isclass(annotation) and issubclass(annotation, BaseModel)


def _model(
    name: str, parameters: Iterable[inspect.Parameter], descriptions: dict[str, str | None]
) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for parameter in parameters:
        annotation: Any = parameter.annotation
        if annotation is parameter.empty:
            raise TypeError(t("the argument {name} needs a type", name=parameter.name))
        if description := descriptions.get(parameter.name):
            annotation = Annotated[annotation, Field(description=description)]
        required = parameter.default is parameter.empty
        fields[parameter.name] = (annotation, ... if required else parameter.default)
    model: type[BaseModel] = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
    return model


def _names_steps(annotation: object) -> bool:
    is_step = inspect.isclass(annotation) and issubclass(annotation, Step)
    return is_step or any(map(_names_steps, get_args(annotation)))


def _anchored(step: object, workspace: Workspace) -> Step:
    """The planner takes only resolved paths, and a plugin may give any."""
    if not isinstance(step, Step):
        raise Failed(t("A tool gave {value} in place of a step.", value=repr(step)[:100]))

    def resolved(path: object) -> str:
        return workspace.view.resolve(workspace.folder, str(path))

    step = replace(step, path=resolved(step.path))
    if isinstance(step, Transfer):
        step.target = resolved(step.target)
    elif isinstance(step, Link) and step.hard:
        step.points_to = resolved(step.points_to)
    elif isinstance(step, Write):
        step.reads = tuple(map(resolved, step.reads))
    return step


def _text(value: object, quoted: bool = False) -> str:
    if not quoted and (value is None or isinstance(value, str)):
        return value or ""
    return to_json(value, fallback=str, bytes_mode="base64").decode()
