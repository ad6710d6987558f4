"""The classifier's confusion tables, its misses, and the time that one decision takes."""

import os
from functools import partial
from timeit import timeit

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")

from benchmarks.corpus.score import HELD_OUT, Result, confusion_table, results
from sessions_app.actions.classifier import Facts, classify


def main() -> None:
    scored = results()
    _report("All applications", scored)
    _report("Used in tuning", [result for result in scored if result.application not in HELD_OUT])
    _report("Held out", [result for result in scored if result.application in HELD_OUT])
    read = timeit(partial(classify, Facts("https://shop.example/orders"), declared="view_page"), number=1000) / 1000
    writes = [result.facts for result in scored if result.facts.method != "GET"]
    write = timeit(lambda: [classify(facts) for facts in writes], number=3) / 3 / len(writes)
    print(f"A declared read takes {read * 1e6:.1f} µs, and a captured write {write * 1e6:.0f} µs.")


def _report(title: str, scored: list[Result]) -> None:
    exact = sum(result.labelled is result.classified for result in scored)
    print(f"{title}: {exact} of {len(scored)} kinds exact\n\n{confusion_table(scored)}\n")
    for result in scored:
        if len(set(result.tiers)) > 1:
            facts = result.facts
            print(f"{result.labelled} as {result.classified}: {result.application} {facts.url} {facts.label}")
    print()


if __name__ == "__main__":
    main()
