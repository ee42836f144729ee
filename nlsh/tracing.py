"""The lines that -v shows for a call, whichever router made it."""

from collections.abc import Callable

from nlsh.plan.plan import Plan
from nlsh.tools.base import Answer, Call

Trace = Callable[[str], None]
_VALUES_SHOWN = 20


def trace_call(trace: Trace, call: Call) -> None:
    arguments = (
        f"{name}={value[:_VALUES_SHOWN] if isinstance(value, list) else value!r}"
        for name, value in call.arguments.items()
    )
    trace(f"call {call.tool}({', '.join(arguments)[:1000]})")


def trace_result(trace: Trace, answer: Answer | None, plan: Plan) -> None:
    if answer is None:
        trace(f"result: {len(plan.changes) + len(plan.effects)} staged in all")
    else:
        trace(f"result: {answer.message or repr(answer.text[:200])}")
