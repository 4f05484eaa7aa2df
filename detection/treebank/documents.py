"""A treebank file as text, with the place of each sentence in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

import webencodings

from detection import limits
from detection.messages import Refusal, _
from detection.treebank.archives import File, is_clutter, unpack
from detection.treebank.sentences import Place, find_sentences

TREE_SUFFIXES = {".prd", ".mrg", ".psd", ".tree", ".ptb"}
PROSE = re.compile(r"(readme|licen[cs]e|copying)(\.\w+)?|.*\.(md|rst|pdf|docx?|xlsx?|html?|py)", re.IGNORECASE)
TREE_LINE = re.compile(r"(?:^|[\r\n>])[ \t\xa0]*+\(\s*+[^\s()]*+\s*+\(")


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes
    encoding: str  # empty for a file that holds no trees
    places: list[Place]
    texts: list[str]


def read_documents(files: Iterable[File], encoding: str = "utf-8") -> list[Document]:
    """Unpack and read files, all or none."""
    if not webencodings.lookup(encoding):
        raise Refusal(_("{name} is not a known encoding. Try utf-8, windows-1258 or utf-16."), name=encoding)
    documents, room = [], limits.SENTENCES
    for file in unpack(files):
        documents.append(read_document(file, encoding))
        room -= len(documents[-1].places)
        if room < 0:
            raise Refusal(_("There are more than {limit} sentences."), limit=limits.SENTENCES)
    if room == limits.SENTENCES:
        names = ", ".join(document.name for document in documents[:5]) or "-"
        raise Refusal(_("No bracketed trees were found. Files read: {names}."), names=names)
    return documents


def read_document(file: File, encoding: str) -> Document:
    if not _holds_trees(file, encoding):
        return Document(*file, "", [], [])
    text, encoding = decode(file, encoding)
    places = find_sentences(text)
    return Document(*file, encoding, places, [text[start:end] for start, end, _line in places])


def decode(file: File, encoding: str) -> tuple[str, str]:
    """Return the text and the encoding's name. A byte-order mark overrules `encoding`."""
    try:
        text, used = webencodings.decode(file.content, encoding, "strict")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
    else:
        if "\0" not in text:
            return text, used.name
        before = text.partition("\0")[0]
    template = _(
        "{file}, line {line}: this is not {encoding} text. Name the file's encoding (such as windows-1258 or "
        "utf-16) in the upload form or with --encoding, or save it as UTF-8."
    )
    raise Refusal(template, file=file.name, line=len(f"{before}.".splitlines()), encoding=encoding)


def _holds_trees(file: File, encoding: str) -> bool:
    path = PurePosixPath(file.name)
    if is_clutter(file.name):
        return False
    if path.suffix.lower() in TREE_SUFFIXES:
        return True
    text = webencodings.decode(file.content, encoding)[0].replace("\0", "")
    return not PROSE.fullmatch(path.name) and bool(TREE_LINE.search(text))
