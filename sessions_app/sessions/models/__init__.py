from sessions_app.sessions.models.alert import Alert
from sessions_app.sessions.models.host import Host
from sessions_app.sessions.models.session import EndReason, Lease, Mode, Session, Verdict
from sessions_app.sessions.models.site import Site
from sessions_app.sessions.models.take_over import TakeOver
from sessions_app.sessions.models.task import Task

__all__ = ["Alert", "EndReason", "Host", "Lease", "Mode", "Session", "Site", "TakeOver", "Task", "Verdict"]
