from django.urls import path

from dashboard.web.sessions import detail, ending, home, lists

urlpatterns = [
    path("", home.home, name="home"),
    path("history/", lists.history, name="history"),
    path("end-mine/", ending.end_mine, name="end_mine"),
    path("alerts/", detail.alerts, name="alerts"),
    path("alerts/<uuid:alert_id>/acknowledge/", detail.acknowledge_alert, name="acknowledge_alert"),
    path("sessions/<uuid:session_id>/", detail.session, name="session"),
    path("sessions/<uuid:session_id>/end/", ending.end_session, name="end_session"),
    path("all-sessions/", lists.all_sessions, name="all_sessions"),
    path("all-sessions/export/", lists.export, name="export_sessions"),
    path("all-sessions/end/", ending.end_matching, name="end_matching"),
    path("all-sessions/end-selected/", ending.end_selected, name="end_selected"),
]
