"""Edits of one tree. `apply.OPERATIONS` lists them."""

from typing import NamedTuple


class Edit(NamedTuple):
    op: str
    path: tuple[int, ...] = ()
    width: int = 1  # how many sisters, from `path` on
    text: str = ""
    target: tuple[int, ...] = ()
    levels: int = 1  # how far to raise or lower
    label: str = ""  # a new label for the first node that gets another mother
