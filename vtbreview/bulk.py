"""Write many rows at once. Django's `bulk_create` spends ten times as long on building objects as on the database."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any

import orjson
from django.db import connections
from django.db.models import Field, Model

Row = Sequence[Any]
CHUNK = 5000  # ids in one query, well below what either database takes


def chunks[Item](items: Iterable[Item], size: int = CHUNK) -> Iterator[list[Item]]:
    return map(list, batched(items, size, strict=False))


def as_json(value: Any) -> str:
    return orjson.dumps(value, default=list).decode()


def insert(model: type[Model], names: Sequence[str], rows: Iterable[Row], using: str = "default") -> None:
    """Insert rows of plain values. Fields that are not named must have a default in the database."""
    connection = connections[using]
    table, columns = _quoted(model, names)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with (
                connection.wrap_database_errors,
                cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy,
            ):
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(names))
            cursor.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", list(rows))


def update(model: type[Model], names: Sequence[str], rows: Sequence[Row], using: str = "default") -> None:
    """Set the named fields. The last value of each row is its id."""
    if not rows:
        return
    table, columns = _quoted(model, names)
    with connections[using].cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {', '.join(f'{name} = %s' for name in columns)} WHERE id = %s", rows)


def _quoted(model: type[Model], names: Sequence[str]) -> tuple[str, list[str]]:
    quote = connections["default"].ops.quote_name
    fields = [model._meta.get_field(name) for name in names]
    return quote(model._meta.db_table), [quote(str(field.column)) for field in fields if isinstance(field, Field)]
