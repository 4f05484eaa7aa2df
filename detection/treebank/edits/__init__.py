"""Edits of one tree. `apply.OPERATIONS` lists them."""

from typing import NamedTuple

from detection.messages import Message, Refusal


class Edit(NamedTuple):
    op: str
    path: tuple[int, ...] = ()
    width: int = 1  # how many sisters, from `path` on
    text: str = ""
    target: tuple[int, ...] = ()
    levels: int = 1  # how far to raise or lower
    label: str = ""  # a new label for the first node that gets another mother


class WrongSelection(Refusal):
    """A refusal that tells the editor's user what to select. A bulk fix has no selection, and gives the `cause`."""

    def __init__(self, advice: str, *, cause: str) -> None:
        super().__init__(advice)
        self.cause = Message(cause)
