"""The API under /api/v1: its routers, and what all of them share."""

from typing import Any

import orjson
from django.http import HttpRequest
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser

from dashboard.api.problems import CONTENT_TYPE, Problem, explain

ROUTERS = [
    "tasks",
    "sessions",
    "whoami",
    "logins",
    "actions",
    "hosts",
    "host_leases",
    "take_overs",
    "steps",
    "recovery",
    "notes",
]

DESCRIPTION = """
Start a task with an agent key, take a lease on a site, and use the lease's token to ask before each action.
Errors are RFC 9457 problems with a stable `code`. Any POST can carry an `Idempotency-Key`.
"""


class FastParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return orjson.loads(request.body)


class DeskAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        content = {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for path in schema["paths"].values():
            for operation in path.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
                operation["responses"][503] = {"description": "Not available now", "content": content}
        return schema

    def create_temporal_response(self, request: HttpRequest) -> Any:
        """Every view makes its own `Reply`, so the one that would be prepared for it is not needed."""

    def get_openapi_operation_id(self, operation: Any) -> str:
        return f"{operation.view_func.__module__.rpartition('.')[2]}_{operation.view_func.__name__}"


api = DeskAPI(
    title="Session Desk",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    parser=FastParser(),
    docs=Swagger(settings={"validatorUrl": None}),
)
for error in (Exception, HttpError, AuthenticationError, ValidationError):
    api.add_exception_handler(error, explain)  # type: ignore[arg-type]
for name in ROUTERS:
    api.add_router("", f"dashboard.api.{name}.router")
