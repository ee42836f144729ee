"""Arithmetic, by walking the expression's syntax tree. Nothing is given to eval."""

import ast
import math
import operator
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from nlsh import tool
from nlsh.errors import Unclear
from nlsh.messages import t

Number = Fraction | float
_MOST_BITS = 10_000
_MOST_CHARACTERS = 1_000
_SIGNS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "²": "**2", "³": "**3"})
_CONSTANTS = {"pi": math.pi, "e": math.e}


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        if _bits(base) * abs(exponent.numerator) > 2 * _MOST_BITS:
            raise OverflowError
        return Fraction(base**exponent.numerator)
    return math.pow(base, exponent)


def _rounded(number: Number, digits: Number = 0) -> Number:
    if abs(int(digits)) > _MOST_CHARACTERS:
        raise OverflowError
    return round(Fraction(number), int(digits))


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FROM_MATH = ("sqrt", "exp", "log", "log2", "log10", "floor", "ceil", "radians", "degrees")
_TRIGONOMETRY = ("sin", "cos", "tan", "asin", "acos", "atan")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in (*_FROM_MATH, *_TRIGONOMETRY)},
    "abs": abs,
    "min": min,
    "max": max,
    "round": _rounded,
    "ln": math.log,
}


@tool(read_only=True, outbound=False)
def calculator(expression: str) -> str:
    """Work out an arithmetic expression.

    Args:
        expression: Such as (2 + 3) ** 2 / sqrt(16).
    """
    text = unicodedata.normalize("NFKC", expression.translate(_SIGNS)).lower().strip()
    try:
        if len(text) > _MOST_CHARACTERS:
            raise OverflowError
        value = _value(ast.parse(text, mode="eval").body)
        return str(int(value)) if value == int(value) else f"{float(value):.15g}"
    except ZeroDivisionError:
        raise Unclear(t("That divides by zero.")) from None
    except (OverflowError, RecursionError, MemoryError):
        raise Unclear(t("That is too large to work out.")) from None
    except (SyntaxError, ValueError, TypeError):
        raise Unclear(
            t("Cannot work out “{expression}”.", expression=expression),
            hint=t("Use numbers, + - * / % ** and {names}.", names=", ".join(_FUNCTIONS)),
        ) from None


def _value(node: ast.expr) -> Number:
    match node:
        case ast.Constant(int() | float() as number):
            result: Number | int = Fraction(str(number))  # so that 0.1 + 0.2 is 0.3
        case ast.Name(name) if name in _CONSTANTS:
            result = _CONSTANTS[name]
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            result = _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            result = _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
            result = _FUNCTIONS[name](*map(_value, arguments))
        case _:
            raise ValueError
    if isinstance(result, float):
        return result
    if _bits(exact := Fraction(result)) > _MOST_BITS:
        raise OverflowError
    return exact


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())
