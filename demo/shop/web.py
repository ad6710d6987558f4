"""Requests, responses and routes: just enough of a web framework to run several sites in one process."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from django.http import parse_cookie
from django.template import Context, Engine

TEMPLATES = Engine(dirs=[str(Path(__file__).with_name("templates"))])


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @cached_property
    def path(self) -> str:
        return urlsplit(self.target).path

    @cached_property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.target).query))

    @cached_property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode(errors="replace")))

    @cached_property
    def cookies(self) -> dict[str, str]:
        return parse_cookie(self.headers.get("Cookie", ""))


@dataclass
class Response:
    body: str = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    content_type: str = "text/html"
    cookies: list[str] = field(default_factory=list)

    def with_cookie(self, name: str, value: str) -> Self:
        self.cookies.append(f"{name}={value}; Path=/; HttpOnly; SameSite=Lax")
        return self


App = Callable[[Request], Response]


class Routes:
    """Views by method and path. A `{name}` in the path becomes a keyword argument."""

    def __init__(self) -> None:
        self._views: list[tuple[re.Pattern[str], Callable[..., Response]]] = []

    def __call__(self, route: str) -> Callable[[Callable[..., Response]], Callable[..., Response]]:
        pattern = re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(route)))

        def register(view: Callable[..., Response]) -> Callable[..., Response]:
            self._views.append((pattern, view))
            return view

        return register

    def answer(self, request: Request, *arguments: object) -> Response:
        for pattern, view in self._views:
            if match := pattern.fullmatch(f"{request.method} {request.path}"):
                return view(*arguments, **match.groupdict())
        return render("message.html", status=404, title="There is no such page")


def render(template: str, *, status: int = 200, **context: object) -> Response:
    # Without localisation the template engine needs no Django settings.
    return Response(TEMPLATES.get_template(template).render(Context(context, use_l10n=False, use_tz=False)), status)


def redirect(location: str) -> Response:
    return Response(status=302, headers={"Location": location})


def as_json(data: object, status: int = 200) -> Response:
    return Response(json.dumps(data), status, content_type="application/json")
