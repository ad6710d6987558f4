from importlib import import_module

from django.apps import AppConfig


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        import_module("dashboard.connections")
        import_module("dashboard.web.core.accounts")  # Connects the sign-in receivers.
        import_module("dashboard.web.core.second_factor")
