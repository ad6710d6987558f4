import asyncio
import itertools

from django.http import StreamingHttpResponse

from dashboard.server.downloads import Downloads

SCOPE = {"type": "http", "method": "GET", "path": "/", "query_string": b"", "http_version": "1.1"}


def download(chunks, *, leave_after):
    received, left = [], asyncio.Event()

    def django(environ, start_response):
        start_response("200 OK", [])
        return StreamingHttpResponse(chunks)

    async def receive():
        await left.wait()
        return {"type": "http.disconnect"}

    async def send(message):
        received.append(message.get("body", b""))
        if len(received) == leave_after:
            left.set()

    asyncio.run(asyncio.wait_for(Downloads(django, 1)(SCOPE, receive, send), 60))
    return b"".join(received)


def test_a_download_arrives_whole(transactional_db):
    assert download(map(str, range(10)), leave_after=None) == b"0123456789"


def test_an_export_stops_when_its_reader_leaves(transactional_db):
    rows = itertools.count()
    download(map(str, itertools.islice(rows, 100_000)), leave_after=3)
    assert next(rows) < 100_000
