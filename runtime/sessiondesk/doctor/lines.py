"""Find the objects in the lines of a log, whatever a logger put around them."""

import ast
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

from sessiondesk.phrases import gettext_noop

TOO_LONG = gettext_noop("longer than {} characters; give each record a line of its own")

MAX_LINE = 1_000_000
MAX_FALSE_STARTS = 8

# Numbers stay text, so that 17 and "17" are one id.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).raw_decode
_RECORD_LIKE = re.compile(r"""^\s*\{|\{\s*\\?["']|\w\\?["']\s*:\s*[\[\d"'\\]|\bhit_msg_ids\s*=|\bop=""")


class Unreadable(ValueError):
    """A line looks like a record and is not one. The message never quotes more than a word of it."""


def numbered_lines(source: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line with its number. An object printed over several lines comes as one, under the first number."""
    buffered = io.BufferedReader(source)  # type: ignore[type-var]
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), errors="backslashreplace")
    try:
        yield from _with_blocks_joined(enumerate(_bounded(text), start=1))
    finally:
        text.detach().detach()  # The source is the caller's to close.


def _bounded(text: IO[str]) -> Iterator[str]:
    read = partial(text.readline, MAX_LINE + 1)
    for line in iter(read, ""):
        yield line
        while len(line) > MAX_LINE and not line.endswith("\n"):
            line = read()


def _with_blocks_joined(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    start, block, closing = 0, io.StringIO(), ""
    for number, line in lines:
        if closing and not line.startswith(closing[:-1] + " ") and not line.startswith(closing[:-1] + "\t"):
            closed, closing = line.startswith(closing), ""
            yield start, block.getvalue() + (line if closed else "")
            if closed:
                continue
        if closing:
            block.write(line if block.tell() <= MAX_LINE else "")
        elif line.endswith("{\n"):
            start, block, closing = number, io.StringIO(), line[: len(line) - len(line.lstrip())] + "}"
            block.write(line)
        else:
            yield number, line
    if closing:
        yield start, block.getvalue()


def objects_in(line: str) -> list[dict[str, Any]]:
    """The JSON objects or Python dicts on a line: none for a title, a blank or plain prose."""
    if len(line) > MAX_LINE:
        raise Unreadable(TOO_LONG.format(f"{MAX_LINE:,}"))
    # Swapping the quotes of a plain Python dict is many times quicker than parsing it as Python.
    as_json = line if '"' in line or "\\" in line else line.replace("'", '"').replace('": None', '": null')
    found, false_starts, end = [], 0, 0
    start = line.find("{")
    while start >= 0 and false_starts < MAX_FALSE_STARTS:
        try:
            records, end = _objects_at(line, as_json, start)
        except (ValueError, SyntaxError, RecursionError, MemoryError):
            if _RECORD_LIKE.match(line, start):
                break
            false_starts, start = false_starts + 1, line.find("{", start + 1)
        else:
            found += records
            start = line.find("{", end)
    if (start >= 0 or not found) and _RECORD_LIKE.search(line, end):
        raise Unreadable(gettext_noop("not a whole JSON object or Python dict"))
    return found


def _objects_at(line: str, as_json: str, start: int) -> tuple[list[dict[str, Any]], int]:
    try:
        record, end = _decode(as_json, start)
        return [record], end
    except ValueError:
        end = line.rindex("}", start) + 1
        records = _value(ast.parse(f"[{line[start:end]}]", mode="eval").body)
    if not all(isinstance(record, dict) for record in records):
        raise ValueError("not a dict")
    return records, end


def _value(node: ast.expr | None) -> Any:
    """What a printed Python value stands for. Nothing is evaluated: UUID('x') is 'x', a datetime is its own text."""
    match node:
        case ast.Dict(keys, values):
            return {str(_value(key)): _value(value) for key, value in zip(keys, values, strict=True)}
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_value(item) for item in items]
        case ast.Constant(None) | ast.Name("null") | ast.Call(ast.Name("set"), []) | None:
            return None
        case ast.Constant(value):
            return str(value)
        case ast.Call(args=[argument]):
            return _value(argument)
        case ast.Call() | ast.UnaryOp() | ast.Name("true" | "false"):
            return ast.unparse(node)
    raise ValueError("not a literal")
