from importlib import import_module

from django.apps import AppConfig


class SessionsConfig(AppConfig):
    name = "sessions_app"
    verbose_name = "Session Desk"

    def ready(self) -> None:
        import_module("sessions_app.notifications.outbox")  # It listens to the audit trail.
