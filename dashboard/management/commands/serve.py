"""Set up the database and serve the desk."""

import asyncio
import errno
import socket
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from dashboard.asgi import application
from dashboard.environment import env
from dashboard.management.base import DeskCommand, migrate
from dashboard.server.local_host import LocalHost, local_host
from dashboard.server.memory import settle_memory
from dashboard.server.scheduler import scheduler
from sessions_app.tenants.links import setup_token


class Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, host: LocalHost | None) -> None:
        super().__init__(config)
        self.host = host

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self.host:
            await asyncio.to_thread(self.host.stop)
        application.hub.close()  # Now, or the server would wait for every long poll to run out.
        await super().shutdown(sockets)


class Command(DeskCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--bind", default="127.0.0.1", metavar="ADDRESS", help="default: loopback only")

    def handle(self, *, port: int, bind: str, **options: Any) -> None:
        listener = _listen(bind, port)
        if not env.str("PUBLIC_URL", ""):
            settings.PUBLIC_URL = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.check()
        migrate()
        settle_memory()
        host = local_host(listener)
        self._greet(hosting=host is not None)
        # There is no access log: a one-time link's path is a secret.
        config = uvicorn.Config(
            application,
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=10,
        )
        with ExitStack() as beside, suppress(KeyboardInterrupt):
            if settings.REDIS_URL:
                from dashboard.server.wakeups import wakeups  # Redis's client takes 7 MB.

                beside.enter_context(wakeups(settings.REDIS_URL, application.hub.nudge))
            else:
                beside.enter_context(scheduler())
            Server(config, host).run([listener])

    def _greet(self, *, hosting: bool) -> None:
        self.stdout.write(f"Session Desk ({settings.ENVIRONMENT}) is at {settings.PUBLIC_URL}/")
        self.stdout.write(f"Its data is in {settings.DATA_DIR if connection.vendor == 'sqlite' else 'PostgreSQL'}")
        if not hosting:
            self.stdout.write("It runs no browsers itself: that needs Chromium, and SESSIONDESK_HOST_CAPACITY above 0")
        if settings.REDIS_URL:
            self.stdout.write("Its jobs are left to `sessiondesk worker`, since SESSIONDESK_REDIS_URL is set")
        if token := setup_token():
            self.stdout.write(f"Create the first admin with this one-time link: {settings.PUBLIC_URL}/setup/{token}/")
        self.stdout.flush()


def _listen(bind: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (bind, port), family=socket.AF_INET6 if ":" in bind else socket.AF_INET, backlog=2048
        )
    except (OSError, OverflowError) as error:
        cause = "it is in use" if getattr(error, "errno", None) == errno.EADDRINUSE else error
        advice = "Choose another with --port N, or with `make run PORT=N`."
        raise CommandError(f"Cannot listen on {bind}, port {port}: {cause}. {advice}") from None
