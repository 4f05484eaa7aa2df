"""The product's settings, with a data folder of their own."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from tests.processes import SERVICES, Deployment

os.environ["VTBREVIEW_DATA_DIR"] = folder = tempfile.mkdtemp(prefix="vtbreview-test-")
os.environ["DATABASE_URL"] = ""
if SERVICES:
    database = Deployment(Path(folder))
    atexit.register(database.close)
    database.start_postgres()
    os.environ["DATABASE_URL"] = database.variables["DATABASE_URL"]
os.environ["REDIS_URL"] = os.environ["VTBREVIEW_URL"] = ""
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running
atexit.register(shutil.rmtree, folder, ignore_errors=True)

from vtbreview.settings import *  # noqa: E402, F403
from vtbreview.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{folder}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
