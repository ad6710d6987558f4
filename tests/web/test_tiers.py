"""Run this module to write docs/tiers.md again."""

import os
from pathlib import Path

import django
from django.template.loader import render_to_string

DOC = Path(__file__).parents[2] / "docs" / "tiers.md"


def generated():
    from dashboard.web.sites.tiers import tier_table

    return render_to_string("sites/tiers.md", tier_table()).rstrip() + "\n"


def test_the_doc_is_current():
    assert DOC.read_text(encoding="utf-8") == generated(), "Run: python -m tests.web.test_tiers"


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    DOC.write_text(generated(), encoding="utf-8")
