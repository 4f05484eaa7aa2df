"""Name the state of a corpus that a search saw, so that a fix can tell whether it is still the same."""

import json
import zlib
from typing import NamedTuple

from vtbreview.corpora.models import Corpus

CHANGES, CHECKSUMS = 10**10, 900_000  # their product is below 2**53, so JavaScript holds every `number` exactly
UNKNOWN = 0  # the checksum in a number that version 0.1.0 gave out, which was the change set alone


class AsOf(NamedTuple):
    change: int  # the last change set
    checksum: int  # of all else that decides the matches: the edition of the files and, for a rule, the tag set

    @classmethod
    def now(cls, corpus: Corpus, kind: str) -> AsOf:
        tagset = vars(corpus.tagset.without_meanings()) if kind == "rule" else None
        checksum = 1 + zlib.crc32(json.dumps([corpus.edition, tagset], sort_keys=True).encode()) % (CHECKSUMS - 1)
        return cls(last_change(corpus), checksum)

    @classmethod
    def from_number(cls, number: int) -> AsOf:
        checksum, change = divmod(number, CHANGES)
        return cls(change, checksum)

    @property
    def number(self) -> int:
        """The API's `as_of`, which is one integer."""
        return self.checksum * CHANGES + self.change


def last_change(corpus: Corpus) -> int:
    return corpus.changes.values_list("id", flat=True).first() or 0
