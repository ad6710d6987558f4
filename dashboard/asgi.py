import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
handler = get_wsgi_application()

from dashboard.server.application import Application  # noqa: E402 (it imports models, so Django comes first)

application = Application(handler)
