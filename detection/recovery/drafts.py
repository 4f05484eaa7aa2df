"""A broken text on its way to being a tree."""

from typing import NamedTuple

from detection.messages import Message
from detection.treebank.brackets import unmasked

SLIP = -4.0  # the log probability of a slip at one given place, of the fifty or so in a tree
QUOTED = 30  # characters of the text in a title


class Change(NamedTuple):
    """Replaces `text[start:end]`."""

    start: int
    end: int
    new: str
    title: Message
    log_probability: float = SLIP  # of the slip that it undoes


class Draft(NamedTuple):
    text: str
    changes: tuple[Change, ...] = ()  # each placed in the text that those before it left

    def changed(self, change: Change) -> Draft:
        return Draft(self.text[: change.start] + change.new + self.text[change.end :], (*self.changes, change))

    @property
    def log_prior(self) -> float:
        return sum(change.log_probability for change in self.changes)

    @property
    def offsets(self) -> list[int]:
        """Where each change lies in the broken text."""
        offsets = []
        for number, change in enumerate(self.changes):
            offset = change.start
            for earlier in reversed(self.changes[:number]):
                if offset > earlier.start:
                    offset = max(earlier.start, offset - len(earlier.new) + earlier.end - earlier.start)
            offsets.append(offset)
        return offsets


def quoted(text: str) -> str:
    text = " ".join(unmasked(text).split())
    return text if len(text) <= QUOTED else f"{text[:QUOTED]}…"
