"""Text for the cells of a spreadsheet."""

CELL_LENGTH = 32_767  # the most that Excel holds, in UTF-16 code units
CUT_MARK = " […]"


def fitted(text: str) -> str:
    """Cut a text that is too long for a cell, and mark the cut."""
    if 2 * len(text) <= CELL_LENGTH or len(units := text.encode("utf-16-le")) <= 2 * CELL_LENGTH:
        return text
    return units[: 2 * (CELL_LENGTH - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK  # no half of a pair
