from django.urls import path

from dashboard.api.root import api
from dashboard.health import healthz

urlpatterns = [
    path("api/v1/", api.urls),
    path("healthz", healthz),
]
