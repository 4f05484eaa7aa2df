"""Sort text alike on every database."""

from typing import Any

from django.db.models import Func


class ByCodePoint(Func):
    """Text in the order of Python and SQLite. PostgreSQL would follow the language of its server."""

    template = "%(expressions)s"

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template='%(expressions)s COLLATE "C"', **context)
