"""Every setting that an administrator can make, each an environment variable with its default."""

import os
import re
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

DEFAULTS = {
    "VTBREVIEW_DATA_DIR": user_data_dir("vtbreview", appauthor=False),
    "VTBREVIEW_URL": "",
    "VTBREVIEW_SECRET_KEY": "",
    "VTBREVIEW_TIME_ZONE": "",
    "VTBREVIEW_STALE_SECONDS": "30",
    "DATABASE_URL": "",
    "REDIS_URL": "",
}
FORMS = {  # a pattern, and an example for the error message
    "VTBREVIEW_URL": (r"https?://[^/\s]+/?", "https://treebank.example"),
    "VTBREVIEW_TIME_ZONE": (r"UTC|\w+(/[\w+-]+)+", "Asia/Ho_Chi_Minh"),
    "VTBREVIEW_SECRET_KEY": (r".{32,}", "a random text of 50 characters"),
    "VTBREVIEW_STALE_SECONDS": (r"[1-9]\d*", "30"),
    "DATABASE_URL": (r"postgres(ql)?://.+", "postgres://user:password@host/name"),
    "REDIS_URL": (r"rediss?://.+", "redis://host:6379"),
}


def setting(name: str) -> str:
    value = os.environ.get(name) or DEFAULTS[name]
    if value and name in FORMS and not re.fullmatch(FORMS[name][0], value):
        raise ImproperlyConfigured(f"{name} should look like {FORMS[name][1]}")
    return value


def data_folder() -> Path:
    folder = Path(setting("VTBREVIEW_DATA_DIR")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder cannot be made ({error}). Set VTBREVIEW_DATA_DIR.") from None
    return folder


def database_file() -> Path:
    path = data_folder() / "vtbreview.sqlite3"
    if not path.exists():
        path.touch(mode=0o600)  # the folder may have been there before, open to others
    return path


def address_file() -> Path:
    """Where the server notes its address, for the links that commands print."""
    return data_folder() / "address"


def secret_key() -> str:
    """Return the configured key, or else the one that this data folder made for itself."""
    if key := setting("VTBREVIEW_SECRET_KEY"):
        return key
    path = data_folder() / "secret.key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        os.replace(draft.name, path)
    return path.read_text()
