"""Scores the classifier on the model-labelled requests in tests/actions/corpus/."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from sessions_app.actions.classifier import Facts, classify
from sessions_app.actions.kinds import Kind, Tier, tier_of

CORPUS = Path(__file__).parents[2] / "tests" / "actions" / "corpus"
# Nothing in the classifier may be changed to suit these. To learn from one, first capture another in its place.
HELD_OUT = ("evershop",)


@dataclass(frozen=True)
class Result:
    application: str
    facts: Facts
    labelled: Kind
    classified: Kind

    @property
    def tiers(self) -> tuple[Tier, Tier]:
        return tier_of(self.labelled), tier_of(self.classified)


def results() -> list[Result]:
    files = sorted(CORPUS.glob("*.jsonl"))
    return [_result(file.stem, line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def confusion_table(scored: list[Result]) -> str:
    counts = Counter(result.tiers for result in scored)
    rows = [[f"Labelled `{labelled}`", *(str(counts[labelled, found]) for found in Tier)] for labelled in Tier]
    lines = [["", *(f"As `{tier}`" for tier in Tier)], ["---", *["--:"] * len(Tier)], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _result(application: str, line: str) -> Result:
    row = json.loads(line)
    graphql = row.get("graphql", {})
    facts = Facts(
        url="https://site.example" + row["url"],
        method=row["method"],
        fields=tuple(row.get("fields", ())),
        autocomplete=tuple(row.get("autocomplete", ())),
        label=row.get("label", ""),
        graphql_type=graphql.get("type", ""),
        graphql_name=graphql.get("name", ""),
        graphql_fields=tuple(graphql.get("fields", ())),
    )
    return Result(application, facts, Kind(row["kind"]), classify(facts).kind)
