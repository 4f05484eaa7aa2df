"""Back up and restore everything. A backup is an SQLite database, whichever database it was taken from."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import DateField, DateTimeField, JSONField, Model, UUIDField

from detection.messages import Refusal
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus

COPY = "copy"  # the alias of the backup's connection


def backup(path: Path) -> None:
    """The file appears under its name only when it is whole."""
    if path.exists():
        raise Refusal("{file} exists already. Choose another name.", file=str(path))
    if not _in_use():
        raise Refusal("There is nothing to back up. Check VTBREVIEW_DATA_DIR and DATABASE_URL.")
    with _draft(path.parent) as draft:
        call_command("migrate", database=COPY, verbosity=0)
        with _one_moment(), transaction.atomic(COPY):
            _copy("default", COPY)
        connections[COPY].close()
        draft.chmod(0o600)
        os.replace(draft, path)


def restore(path: Path, *, overwrite: bool) -> None:
    """Replace all data in one transaction. A backup of an earlier version is migrated on a copy."""
    if not overwrite and _in_use():
        raise Refusal("There are corpora or people here already. Back them up, then use --overwrite to replace them.")
    with _draft(None) as draft:
        shutil.copyfile(path, draft)
        _check(path)
        call_command("migrate", database=COPY, verbosity=0)
        with transaction.atomic(), connection.cursor() as cursor:
            tables = [model._meta.db_table for model in [*_models(), apps.get_model("sessions.Session")]]
            for statement in connection.ops.sql_flush(no_style(), tables, allow_cascade=True):
                cursor.execute(statement)
            _copy(COPY, "default")
            for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
                cursor.execute(statement)


def contents() -> str:
    return f"People: {User.objects.count():,}. Corpora: {Corpus.objects.filter(provisional=False).count():,}."


def _in_use() -> bool:
    """The first lead exists from the start, without a password."""
    return Corpus.objects.filter(provisional=False).exists() or User.objects.exclude(password__startswith="!").exists()


def _check(path: Path) -> None:
    try:
        with connections[COPY].cursor() as cursor:
            sound = cursor.execute("PRAGMA quick_check").fetchone() == ("ok",)
        loader = MigrationLoader(connections[COPY])
    except DatabaseError:
        sound = False
    if not sound or ("review", "0001_initial") not in loader.applied_migrations:
        raise Refusal("{file} is not a vtbreview backup, or is damaged. Nothing was changed.", file=str(path))
    if loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise Refusal("{file} comes from a newer version of vtbreview. Upgrade first.", file=str(path))


@contextmanager
def _draft(parent: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".vtbreview-", dir=parent) as folder:
        draft = Path(folder, "draft")
        database: Any = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": draft}}
        connections.settings[COPY] = connections.configure_settings(database)["default"]
        try:
            yield draft
        finally:
            connections[COPY].close()


@contextmanager
def _one_moment() -> Iterator[None]:
    """Read from one snapshot. Unlike Django's transactions on SQLite, this does not make writers wait."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _models() -> list[type[Model]]:
    return [model for model in apps.get_models() if model.__module__.startswith("vtbreview.")]


def _copy(source: str, target: str) -> None:
    database = connections[target]
    adapters = {
        JSONField: bulk.as_json,
        DateField: database.ops.adapt_datefield_value,
        DateTimeField: database.ops.adapt_datetimefield_value,
        UUIDField: lambda value: value.hex,
    }
    for model in _models():
        fields = model._meta.concrete_fields
        names, adapt = [field.name for field in fields], [adapters.get(type(field)) for field in fields]
        size = 20 if "packed" in names else 5000  # whole files, or small rows
        stored = model._base_manager.using(source).order_by().values_list(*names).iterator(size)
        rows = (
            [value if value is None or not to else to(value) for to, value in zip(adapt, row, strict=True)]
            for row in stored
        )
        for some in bulk.chunks(rows, size):
            bulk.insert(model, names, some, target)
