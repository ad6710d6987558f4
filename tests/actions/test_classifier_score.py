"""The classifier against requests captured from real applications. The labels are a model's."""

from pathlib import Path

import pytest

from benchmarks.corpus.score import HELD_OUT, confusion_table, results

DOC = Path(__file__).parents[2] / "docs" / "classifier.md"


@pytest.fixture(scope="module")
def scored():
    return results()


def share_denied(scored, *labelled):
    found = [result.tiers[1] for result in scored if result.tiers[0] in labelled]
    return found.count("denied") / len(found)


def test_no_write_is_taken_for_a_read(scored):
    writes = [result for result in scored if result.tiers[0] != "parallel"]
    missed = [(each.application, each.facts.method, each.facts.url) for each in writes if each.tiers[1] == "parallel"]
    assert len(writes) >= 150
    assert missed == []


def test_at_least_95_percent_of_denied_kinds_are_caught(scored):
    """The held-out application alone falls short of this. The last test holds their table to the published one."""
    assert share_denied(scored, "denied") >= 0.95


def test_at_most_2_percent_of_other_requests_are_denied(scored):
    assert share_denied(scored, "parallel", "serial") <= 0.02


def test_the_published_tables_are_current(scored):
    held_out = [result for result in scored if result.application in HELD_OUT]
    tuned = [result for result in scored if result.application not in HELD_OUT]
    assert held_out
    for table in map(confusion_table, (scored, tuned, held_out)):
        assert table in DOC.read_text(encoding="utf-8"), "Run: python -m benchmarks.classifier"
