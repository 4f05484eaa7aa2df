"""Files to download."""

import re
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import IO, Any

import xlsxwriter
from django.http import FileResponse

from vtbreview.web.cells import fitted

Rows = Iterable[Sequence[Any]]
Table = tuple[list[str], Rows]  # the header and the rows
SHEET_ROWS = 1_048_576
TYPES = {
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(name: str, write: Callable[[IO[bytes]], object]) -> FileResponse:
    """Make the whole file before answering, so that a failure is an error and never a short file."""
    stream = tempfile.SpooledTemporaryFile(64 * 1024**2)  # noqa: SIM115 - the response closes it
    write(stream)
    stream.seek(0)
    kind = TYPES.get(name.rpartition(".")[2], "application/octet-stream")
    return FileResponse(stream, as_attachment=True, filename=re.sub(r'[\0-\x1f/\\"]', "_", name), content_type=kind)


def spreadsheet(name: str, header: Sequence[str], rows: Rows) -> FileResponse:
    return workbook(name, {"": (header, rows)})


def workbook(name: str, tables: Mapping[str, tuple[Sequence[str], Rows]]) -> FileResponse:
    """Answer with a sheet for each table. Text cells are never formulas, links or numbers."""

    def write(stream: IO[bytes]) -> None:
        options = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm"}
        with xlsxwriter.Workbook(stream, options) as book:
            for title, (header, rows) in tables.items():
                for number, row in enumerate(_with_headers(header, rows)):
                    if number % SHEET_ROWS == 0:
                        sheet = book.add_worksheet(None if number else title[:31])
                        sheet.freeze_panes(1, 0)
                        sheet.set_column(0, len(header), 20)
                    for column, value in enumerate(row):
                        if isinstance(value, str):
                            sheet.write_string(number % SHEET_ROWS, column, fitted(value))
                        else:
                            sheet.write(number % SHEET_ROWS, column, value)

    return download(f"{name}.xlsx", write)


def _with_headers(header: Sequence[str], rows: Rows) -> Rows:
    yield header
    for number, row in enumerate(rows, 1):
        yield row
        if number % (SHEET_ROWS - 1) == 0:
            yield header
