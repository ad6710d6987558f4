from django.urls import path

from dashboard.web.isolation import checks, grants

urlpatterns = [
    path("isolation/", grants.isolation, name="isolation"),
    path("isolation/grants/<uuid:agent_id>/", grants.change_grant, name="note_grant"),
    path("isolation/probe/", checks.run_probe, name="isolation_probe"),
    path("isolation/log/", checks.check_own_log, name="isolation_log"),
    path("isolation/log/export/", checks.export_log, name="export_isolation_log"),
    path("isolation/upload/", checks.check_upload, name="isolation_upload"),
]
