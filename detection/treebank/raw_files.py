"""The `.raw` file beside a treebank file, which holds the same sentences as plain text."""

import unicodedata
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from detection.messages import Refusal
from detection.treebank.archives import File
from detection.treebank.documents import Document, decode
from detection.treebank.layouts.sentences import FRAME

SUFFIX = ".raw"


class RawFile(NamedTuple):
    name: str
    texts: list[str]  # one a sentence; none if the file cannot be decoded
    sentences: range  # those of the forest that come from the treebank file beside it


def among(documents: Sequence[Document]) -> list[RawFile]:
    """Return the raw files for a forest that is read from these documents' texts, in order."""
    plain = {comparable(document.name): document for document in documents if not document.encoding}
    found, start = [], 0
    for document in documents:
        sentences = range(start, start + len(document.texts))
        if sentences and (raw := plain.get(name_beside(document.name))):
            found.append(read_raw(File(raw.name, raw.content), document.encoding, sentences))
        start = sentences.stop
    return found


def comparable(name: str) -> str:
    """Return a file's name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).lower()


def name_beside(name: str) -> str:
    """Return the comparable name of the raw file that belongs to a treebank file."""
    return comparable(str(PurePosixPath(name).with_suffix(SUFFIX)))


def read_raw(file: File, encoding: str, sentences: range) -> RawFile:
    """Read a file that is in UTF-8, or else in the `encoding` of the treebank file beside it."""
    for each in ("utf-8", encoding):
        try:
            return RawFile(file.name, _sentences(decode(file, each)[0]), sentences)
        except Refusal:  # the trees are no worse for it, so it stops no scan
            continue
    return RawFile(file.name, [], sentences)


def _sentences(text: str) -> list[str]:
    """Return what stands in each `<s>` frame or, in a file without frames, on each line."""
    _before, *pieces = FRAME.split(text)
    if not pieces:
        return text.splitlines()
    return [inside for slash, inside in zip(pieces[::2], pieces[1::2], strict=True) if not slash]
