"""The kinds of value that request bodies hold."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from sessions_app.core.text import tidy

LONGEST_WAIT = 60


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _line(value: str) -> str:
    if "\x00" in value:
        raise ValueError("Text cannot hold a NUL character.")
    return tidy(value)


def _or_empty(value: Any) -> Any:
    return "" if value is None else value


AnyCase = BeforeValidator(_word)
_Line = AfterValidator(_line)
_Nullable = BeforeValidator(_or_empty)

Name = Annotated[str, StringConstraints(max_length=100), _Line, _Nullable]
Line = Annotated[str, StringConstraints(max_length=200), _Line, _Nullable]
Sentence = Annotated[str, StringConstraints(max_length=300), _Line, _Nullable]
Url = Annotated[str, StringConstraints(max_length=8192)]
Names = Annotated[list[Sentence], Field(max_length=2000)]
Seconds = Annotated[
    float, Field(ge=0, allow_inf_nan=False, description=f"Wait up to this long, at most {LONGEST_WAIT}.")
]
