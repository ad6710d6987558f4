"""Print the field inventory as Markdown."""

from typing import Any

from dashboard.management.base import DeskCommand
from dashboard.web.audit.inventory import Row, sections
from sessions_app.tenants.models import Tenant

INTRODUCTION = """# Field inventory

What the desk keeps of an agent's work. `sessiondesk inventory` writes this page from the allow-list in
`runtime/sessiondesk/evidence/allow_list.py`, which the client and the server both run. The periods are the defaults;
**Reference > What is recorded** shows a tenant's own. [Evidence](evidence.md) explains the terms."""


class Command(DeskCommand):
    help = __doc__

    def handle(self, **options: Any) -> None:
        lines = [INTRODUCTION]
        for title, rows in sections(Tenant()).items():
            table = [map(str.capitalize, Row._fields), ["---"] * len(Row._fields)]
            table += [(f"`{row.field}`", *row[1:]) for row in rows]
            lines += ["", f"## {title}", "", *(f"| {' | '.join(cells)} |" for cells in table)]
        self.stdout.write("\n".join(lines))
