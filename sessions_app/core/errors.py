"""The ways in which a rule says no. Each refusal has a stable code and a message that a person can act on."""

from typing import Any


class Refusal(Exception):
    code: str

    def __init__(self, message: object, *, code: str = "", field: str = "", **extra: Any) -> None:
        super().__init__(message)
        self.message = str(message)
        self.code = code or self.code
        self.field = field
        self.extra = extra


class Invalid(Refusal):
    code = "invalid"


class Unauthenticated(Refusal):
    code = "unauthenticated"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    """Also the answer for a row that exists but is somebody else's."""

    code = "not_found"


class Conflict(Refusal):
    code = "conflict"


class TooLarge(Refusal):
    code = "too_large"


class TooMany(Refusal):
    code = "rate_limited"


class Unavailable(Refusal):
    code = "unavailable"
