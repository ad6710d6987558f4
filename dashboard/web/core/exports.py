"""Downloads. They stream, and a spreadsheet opens them without running anything."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice

import orjson
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from dashboard.web.core.pages import PageRequest

FORMULA_STARTS = ("=", "+", "-", "@")
BYTE_ORDER_MARK = "\ufeff"  # Without it Excel does not read the file as UTF-8.


def download(
    request: PageRequest, name: str, chunks: Iterable[str | bytes], content_type: str
) -> StreamingHttpResponse:
    """Named `<tenant>-<date>-<name>`, from the same reading of the tenant as `request.actor`."""
    filename = f"{request.viewer.tenant}-{timezone.localdate().isoformat()}-{name}"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def csv_download(
    request: PageRequest, name: str, header: Sequence[object], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    return download(request, f"{name}.csv", _csv_chunks(chain([header], rows)), "text/csv; charset=utf-8")


def jsonl_download(request: PageRequest, name: str, rows: Iterator[object]) -> StreamingHttpResponse:
    lines = (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z) for row in rows)
    chunks = iter(lambda: b"".join(islice(lines, 1000)), b"")
    return download(request, f"{name}.jsonl", chunks, "application/jsonl")


def _csv_chunks(rows: Iterator[Sequence[object]]) -> Iterator[str]:
    yield BYTE_ORDER_MARK
    while batch := list(islice(rows, 1000)):
        chunk = io.StringIO()
        csv.writer(chunk, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in batch)
        yield chunk.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, str) and unicodedata.normalize("NFKC", value.lstrip()[:1]) in FORMULA_STARTS:
        return f"'{value}"
    return value
