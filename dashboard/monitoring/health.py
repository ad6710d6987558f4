"""For load balancers and uptime monitors, which have no login."""

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse

from dashboard.web.core.pages import public
from sessions_app.health import job_health


@public
def healthz(request: HttpRequest) -> JsonResponse:
    """Whether this process can serve. It needs the database, and neither Redis nor the jobs."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return _no_database()
    return JsonResponse({"status": "ok"})


@public
def jobs(request: HttpRequest) -> JsonResponse:
    try:
        late = [job.name for job in job_health() if job.late]
    except Error:
        return _no_database()
    return JsonResponse({"status": "late" if late else "ok", "late": late}, status=503 if late else 200)


def _no_database() -> JsonResponse:
    return JsonResponse({"status": "the database does not answer"}, status=503)
