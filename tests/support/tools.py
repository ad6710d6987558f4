"""Finding the programs that tests need, and waiting without timing anything."""

import glob
import os
import shutil
import socket
import time

import pytest

PASSWORD = "correct horse battery staple"
HOW_TO_GET = {
    "chromium": "install Chromium (Debian: apt-get install chromium), or set SESSIONDESK_TEST_CHROMIUM to its path",
    "redis-server": "install Redis (Debian: apt-get install redis-server)",
    "xgettext": "install GNU gettext (Debian: apt-get install gettext)",
    "initdb": "install PostgreSQL (Debian: apt-get install postgresql)",
}
OTHER_NAMES = {"chromium": ["chromium-browser", "google-chrome"]}


def require(program):
    """The program's path. Without it the test is skipped, and says how to get it."""
    folders = os.pathsep.join([*sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True), os.environ["PATH"]])
    names = [os.environ.get(f"SESSIONDESK_TEST_{program.upper()}", program), *OTHER_NAMES.get(program, [])]
    for name in names:
        if path := shutil.which(name, path=folders):
            return path
    return pytest.skip(f"needs {program}: {HOW_TO_GET.get(program, 'install it')}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, *, limit=60):
    """Return the first truthy result of `check`."""
    deadline = time.monotonic() + limit
    while not (result := check()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return result
