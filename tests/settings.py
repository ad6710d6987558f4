import atexit
import os
import shutil
import tempfile

# Tests never read or write the developer's own desk.
for name in [name for name in os.environ if name.startswith("SESSIONDESK_") and "_TEST_" not in name]:
    del os.environ[name]
os.environ["SESSIONDESK_DATA_DIR"] = tempfile.mkdtemp(prefix="sessiondesk-tests-")
os.environ["SESSIONDESK_ENVIRONMENT"] = "sandbox"
os.environ["SESSIONDESK_DATABASE_URL"] = os.environ.get("SESSIONDESK_TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["SESSIONDESK_DATA_DIR"], ignore_errors=True)

from dashboard.settings import *  # noqa: E402, F403
from dashboard.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # On disk, so that threads have connections of their own, as they do when serving.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
