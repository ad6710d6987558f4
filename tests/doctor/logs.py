import io
import json

from sessiondesk.doctor import diagnose, read_log


def call(req_id, session, op, *msg_ids, **fields):
    key = {"tenant_id": "acme", "agent_id": "shopper", "session_id": session}
    record = {"ts": "T", "req_id": req_id, **key, "op": op, "scope": "session", "hit_msg_ids": list(msg_ids), **fields}
    return {name: value for name, value in record.items() if value is not ...}


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def examine(log, dialect=None):
    """The report on a list of records, a text, or bytes."""
    text = json_lines(log) if isinstance(log, list) else log
    return diagnose(read_log(io.BytesIO(text.encode() if isinstance(text, str) else text), dialect))


def faults(report):
    return [(finding.cause, finding.side) for finding in report.findings]


def gaps(report):
    return [(gap.code, gap.field) for gap in report.gaps]


LEAKY = [
    call("1", "101", "write", "11"),
    call("2", "102", "write", "12"),
    call("3", "101", "read", "11"),
    call("4", None, "read", "11", "12", scope="agent"),
]
SOUND = [*LEAKY[:3], call("4", "102", "read", "12")]
