"""Tools that more than one domain offers. Their docstrings are sent to agents as prompts."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from mmtau.domains.state import State, ToolError

_LONGEST_EXPRESSION = 2000
_FLOAT_BITS = 1024  # The largest float is just under 2**1024.


def transfer_to_human_agents(state: State, summary: str) -> str:
    """Hand the call to a person. Use it only for what your tools and policy can't settle.

    Args:
        summary: What the caller needs and what has been tried.
    """
    return "Transfer successful"


def calculate(state: State, expression: str) -> str:
    """Work out an arithmetic expression, to two decimal places.

    Args:
        expression: Numbers, + - * / and parentheses, such as '(19.99 + 5) * 2'.
    """
    if len(expression) > _LONGEST_EXPRESSION:
        raise ToolError("the expression is too long")
    if not re.fullmatch(r"[0-9+\-*/(). ]*", expression):
        raise ToolError("only numbers, + - * / and parentheses are allowed")
    try:
        result = float(_evaluate(ast.parse(expression.strip(), mode="eval").body))
        if not math.isfinite(result):
            raise OverflowError
    except ZeroDivisionError as error:
        raise ToolError("division by zero") from error
    except OverflowError as error:
        raise ToolError("the result is too large") from error
    except (SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise ToolError("the expression is not valid arithmetic") from error
    return str(round(result, 2))


def _power(base: float, exponent: float) -> Any:
    # Check the size first. Otherwise Python would spend hours computing 9**9**9 as an integer,
    # only to find that it is too large for a float.
    if base and exponent * math.log2(abs(base)) > _FLOAT_BITS:
        raise OverflowError
    return base**exponent


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def _evaluate(node: ast.expr) -> Any:
    """Computes a parsed expression. Anything but arithmetic raises `SyntaxError`."""
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.UnaryOp(op=sign, operand=operand):
            return _OPERATORS[type(sign)](_evaluate(operand))
        case ast.BinOp(left=left, op=operation, right=right):
            return _OPERATORS[type(operation)](_evaluate(left), _evaluate(right))
    raise SyntaxError
