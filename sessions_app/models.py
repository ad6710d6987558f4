"""Django looks for models here; each concern defines its own."""

from sessions_app.actions import models as actions  # noqa: F401
from sessions_app.audit import models as audit  # noqa: F401
from sessions_app.core import changes, job_runs, replies  # noqa: F401
from sessions_app.evidence import models as evidence  # noqa: F401
from sessions_app.lifecycle import tallies  # noqa: F401
from sessions_app.notes import models as notes  # noqa: F401
from sessions_app.notifications import models as notifications  # noqa: F401
from sessions_app.recovery import models as recovery  # noqa: F401
from sessions_app.sessions import models as sessions  # noqa: F401
from sessions_app.tenants import models as tenants  # noqa: F401
from sessions_app.tenants import secret  # noqa: F401
from sessions_app.tenants.logins import models as logins  # noqa: F401
