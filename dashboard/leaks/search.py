"""Looking for markers in files and tables."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from django.db import connection

CHUNK = 8 << 20
OVERLAP = 1024  # Longer than any marker in any spelling.

Place = tuple[str, Iterable[bytes]]


def found_in(chunks: Iterable[bytes], markers: Mapping[str, str]) -> set[str]:
    """The names of the markers that occur, plainly or in an encoding that hides nothing."""
    wanted = {spelling: name for name, marker in markers.items() for spelling in _spellings(marker)}
    found, tail = set(), b""
    for chunk in chunks:
        text = tail + chunk
        found |= {name for spelling, name in wanted.items() if spelling in text}
        tail = text[-OVERLAP:]
    return found


def files_under(*paths: Path) -> Iterator[Place]:
    for path in paths:
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        yield from ((file.name, _chunks(file)) for file in files if file.is_file())


def database_rows() -> Iterator[bytes]:
    """Through SQL, since PostgreSQL's files are out of reach."""
    for table in connection.introspection.table_names():
        with connection.chunked_cursor() as cursor:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            while rows := cursor.fetchmany(2000):
                yield repr(rows).encode()


def _chunks(file: Path) -> Iterator[bytes]:
    with file.open("rb") as stream:
        yield from iter(lambda: stream.read(CHUNK), b"")


def _spellings(marker: str) -> list[bytes]:
    plain = marker.encode()
    # Base64 spells text in three ways, by its offset. The ends depend on its neighbours, so they are left off.
    shifted = [base64.b64encode(bytes(offset) + plain)[4:-4] for offset in range(3)]
    return [plain, plain.upper(), plain.hex().encode(), marker.encode("utf-16-le"), *shifted]
