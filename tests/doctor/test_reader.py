import json
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sessiondesk.doctor import Dialect
from sessiondesk.doctor.lines import MAX_LINE
from tests.doctor.logs import LEAKY, SOUND, call, examine, json_lines

quick = settings(max_examples=100, derandomize=True, deadline=None)


def camel(record):
    return {re.sub("_(.)", lambda match: match[1].upper(), name): value for name, value in record.items()}


UNTIDY = {
    "python dicts": lambda log: "\n".join(map(repr, log)),
    "python objects": lambda log: re.sub(r"('\d+')", r"UUID(\1)", "\n".join(map(repr, log))).replace(
        "'T'", "datetime.datetime(2026, 1, 2, tzinfo=datetime.timezone.utc)"
    ),
    "a prefix": lambda log: "".join(f"2026-01-02 10:00:00,1 INFO [{{main}}] {json.dumps(r)} (3 ms)\n" for r in log),
    "blank lines and titles": lambda log: (
        "Store's log {prod}\nts,op,hit_msg_ids\n" + json_lines(log).replace("\n", "\n \n")
    ),
    "other events": lambda log: '{"level": "info", "msg": "started", "session_id": "9"}\n' + json_lines(log),
    "crlf": lambda log: json_lines(log).replace("\n", "\r\n"),
    "bom": lambda log: json_lines(log).encode("utf-8-sig"),
    "utf-16": lambda log: json_lines(log).encode("utf-16"),
    "numeric ids": lambda log: re.sub(r'"(\d+)"', r"\1", json_lines(log[:2])) + json_lines(log[2:]),
    "an array": json.dumps,
    "a python list": repr,
    "an indented array": lambda log: json.dumps(log, indent=2),
    "indented objects": lambda log: "\n".join(json.dumps(record, indent="\t") for record in log),
    "camel case": lambda log: [camel(record) for record in log],
    "capitals": lambda log: [{**r, "op": r["op"].upper(), "scope": f" {r['scope'].title()}"} for r in log],
    "hits as objects": lambda log: [{**r, "hit_msg_ids": [{"id": i} for i in r["hit_msg_ids"]]} for r in log],
    "hits as text": lambda log: [{**r, "hit_msg_ids": ", ".join(r["hit_msg_ids"])} for r in log],
    "msg_id on writes": lambda log: [
        {**r, "hit_msg_ids": [], "msg_id": r["hit_msg_ids"][0]} if r["op"] == "write" else r for r in log
    ],
}


@pytest.mark.parametrize("log", [LEAKY, SOUND], ids=["leaky", "sound"])
@pytest.mark.parametrize("untidy", UNTIDY)
def test_an_untidy_log_gives_the_same_report(untidy, log):
    assert examine(UNTIDY[untidy](log)) == examine(log)


ids = st.text(min_size=1, max_size=6) | st.sampled_from(["a", "b", "it's", '{"}', "None", "\\"])
records = st.builds(
    lambda req_id, session, op, hits, scope: call(req_id, session, op, *hits, scope=scope),
    ids,
    ids | st.none(),
    st.sampled_from(["read", "write"]),
    st.lists(ids, max_size=3),
    st.sampled_from(["session", "agent", "tenant"]),
)
styles = st.tuples(
    st.sampled_from(["", "\n", "12:00 WARN ", "[worker's] "]),
    st.sampled_from([repr, json.dumps, lambda record: json.dumps(record, ensure_ascii=False)]),
    st.sampled_from(["\n", "\r\n"]),
)


@quick
@given(st.lists(st.tuples(records, styles), max_size=6))
def test_any_mix_of_styles_gives_the_same_report(lines):
    text = "".join(prefix + show(record) + end for record, (prefix, show, end) in lines)
    assert examine(text) == examine([record for record, _ in lines])


@quick
@given(records, st.sampled_from([repr, json.dumps]), st.data())
def test_a_record_cut_short_is_reported_by_number(record, show, data):
    line = show(record)
    report = examine(json_lines(SOUND) + line[: data.draw(st.integers(1, len(line) - 1))] + "\n" + json_lines(SOUND))
    assert (report.verdict, [bad.line for bad in report.unreadable], report.records) == ("undecidable", [5], 8)


@quick
@given(st.binary(max_size=60).map(b"  ".__add__) | st.text("{}[]()'\":,\\ \n0a-*", max_size=40))
@example("} {")
def test_noise_is_never_clean(noise):
    assert examine(noise).verdict == "undecidable"


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ids,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "x"]), inner),
    max_leaves=4,
)


@quick
@given(st.sampled_from(list(SOUND[0])), values, st.sampled_from([repr, json.dumps]))
def test_any_value_in_any_field_is_read_or_reported(name, value, show):
    report = examine(show({**SOUND[0], name: value}))
    assert report.records + report.unreadable_count == 1


@pytest.mark.parametrize(
    "line",
    [
        json.dumps(SOUND[0])[20:],
        json.dumps(SOUND[0]) + json.dumps(SOUND[0])[:30],
        "op=read session_id=101 hit_msg_ids=11",
        '{"hit_msg_ids": ' + "[" * 100_000,
        "{'hit_msg_ids': " + "-" * 100_000 + "1}",
        json.dumps(call("9", "x" * MAX_LINE * 2, "read")),
        json.dumps(call("9", "101", "peek")),
    ],
    ids=["no head", "second cut", "logfmt", "deep", "deep python", "huge", "unknown op"],
)
def test_a_bad_line_hides_no_finding(line):
    report = examine(json_lines(LEAKY[:2]) + line + "\n" + json_lines(LEAKY[2:]))
    assert (report.verdict, [bad.line for bad in report.unreadable]) == ("cross_talk", [3])


def test_fields_and_values_can_be_mapped():
    def foreign(record):
        verb = {"read": "lookup", "write": "remember"}[record["op"]]
        rest = {name: value for name, value in record.items() if name not in ("session_id", "op", "hit_msg_ids")}
        return {**rest, "ctx": {"chat": record["session_id"]}, "verb": verb, "docs": record["hit_msg_ids"]}

    dialect = Dialect.parse(["session_id = ctx.chat", "op=verb", "hit_msg_ids=docs"], ["lookup=read", "remember=write"])
    assert examine([foreign(record) for record in LEAKY], dialect) == examine(LEAKY)
