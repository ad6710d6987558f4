from pathlib import Path

import pytest

from sessions_app.actions.classifier import Facts, classify

LINES = Path(__file__).with_name("examples.txt").read_text(encoding="utf-8").splitlines()


def read_example(line):
    kind, request, fields, label = (part.strip() for part in [*line.split("|"), "", ""][:4])
    method, path, *operation = request.split()
    graphql = {"graphql_type": "mutation", "graphql_fields": tuple(operation)} if operation else {}
    url = "https://site.example" + ("/graphql" if operation else path)
    return kind, Facts(url, method, tuple(fields.split()), label=label, **graphql)


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_example(line):
    kind, facts = read_example(line)
    decision = classify(facts)
    assert decision.kind == kind, decision.reason
