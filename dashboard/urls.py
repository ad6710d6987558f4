from django.urls import include, path

from dashboard.api.root import api
from dashboard.monitoring import health, metrics
from dashboard.web.core import errors

urlpatterns = [
    path("api/v1/", api.urls),
    path("healthz", health.healthz),
    path("healthz/jobs", health.jobs),
    path("metrics", metrics.metrics),
    path("", include("dashboard.web.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
