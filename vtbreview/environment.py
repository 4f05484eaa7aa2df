"""Every setting that an administrator can make, each an environment variable with its default."""

import os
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


def setting(name: str) -> str:
    return os.environ.get(name) or DEFAULTS[name]


def data_folder() -> Path:
    folder = Path(setting("VTBREVIEW_DATA_DIR")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder cannot be made ({error}). Set VTBREVIEW_DATA_DIR.") from None
    return folder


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
