"""Taking passwords and tokens out of the little free text that may be kept: raw data and checkpoints."""

import re
from typing import Any

from sessiondesk.evidence.values import RANDOM_RUN, pairs_in

MASK = "•••"

CREDENTIALS = r"pass(?:word|wd|phrase|code)|pwd|cookies?|authorization|secret|api[-_ ]?key|密码|口令|验证码"
CREDENTIAL_KEY = re.compile(
    rf"(?:^|[-_ ])(?:{CREDENTIALS}|storage_?state|cdp_?url|(?:access|refresh|auth|lease|session)[-_]?token)$|^token$",
    re.IGNORECASE,
)
SECRET_FIELD = re.compile(
    rf"{CREDENTIALS}|pass|token|csrf|otp|cv[cv]|card|iban|ssn|session|(?<![a-z])(?:pw|pin|code|key|cc)(?![a-z])",
    re.IGNORECASE,
)
OUR_SECRET = re.compile(r"sd_[a-z0-9-]{1,20}_[a-z]{1,10}_[0-9a-f]{48}|/cdp/[0-9a-f]{48}")
# Each pattern's first group stays, and the rest is masked.
IN_TEXT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"((?:cookie|authorization): ?)[^\n]+",
        r"(- (?:textbox|searchbox|spinbutton)\b[^\n]{0,200}?: )[^\n]+",
        r"""(\bvalue=)(?:"[^"]*"|'[^']*'|[^\s>]+)""",
        rf"""((?:{CREDENTIALS}|token|bearer|\bpin)(?:[ "':=：]|is\b|是|为){{1,8}}+)(?:(?<=")[^"\n]{{1,200}}|\S+)""",
        r"(://)[^\s/@]{1,300}(?=@)",
        r"(://(?:(?!://)[^\s?#])*+[?#])\S+",
    )
]


def mask_text(text: str) -> str:
    """Mask what is labelled as a secret, typed into a field, or random. A secret in plain prose cannot be told."""
    for pattern in IN_TEXT:
        text = pattern.sub(rf"\1{MASK}", text)
    return re.sub(r"[A-Za-z0-9]{16,}", lambda run: MASK if RANDOM_RUN.fullmatch(run[0]) else run[0], text)


def mask_body(body: str) -> str:
    """One line for each field. A body with no fields could be anything, so none of it is kept."""
    lines = (f"{name} = {MASK if SECRET_FIELD.search(name) else value}" for name, value in pairs_in(body))
    return "\n".join(map(mask_text, lines))


def without_credentials(node: Any, dropped: list[str], path: str = "") -> Any:
    """JSON less the members that hold a credential, whose paths are added to `dropped`."""
    path = path[-200:]
    if isinstance(node, str) and OUR_SECRET.search(node):
        dropped.append(path)
        return None
    if isinstance(node, list):
        return [without_credentials(each, dropped, f"{path}[{index}]") for index, each in enumerate(node)]
    if not isinstance(node, dict):
        return node
    paths = {key: f"{path}.{key}" if path else key for key in node}
    secret = {key for key, value in node.items() if CREDENTIAL_KEY.search(key) and isinstance(value, str | list | dict)}
    dropped += sorted(paths[key][-200:] for key in secret)
    return {key: without_credentials(value, dropped, paths[key]) for key, value in node.items() if key not in secret}
