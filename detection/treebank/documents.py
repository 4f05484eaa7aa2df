"""A treebank file as text, with the place of each sentence in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

import webencodings

from detection import limits
from detection.messages import Message, Refusal, _
from detection.treebank.archives import File, is_clutter, unpack
from detection.treebank.sentences import Place, find_sentences

TREE_SUFFIXES = {".prd", ".mrg", ".psd", ".tree", ".ptb"}
PROSE = re.compile(r"(readme|licen[cs]e|copying)(\.\w+)?|.*\.(md|rst|pdf|docx?|xlsx?|html?|py)", re.IGNORECASE)
LEFTOVERS = (".patch", ".diff", ".rej", ".orig", ".bak", "~")  # patches and backups, which repeat other files' trees
TREE_LINE = re.compile(r"(?:^|[\r\n>])[ \t\xa0]*+\(\s*+[^\s()]*+\s*+\(")
TAGGED_WORD = re.compile(r"\([A-Za-z][!-'*-~]*+\s*+\([A-Za-z][!-'*-~]*+ [^()\r\n]++\)\s*+[()]")  # as in `(NP (N a))`
CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f]")
CONTROLS_PER_BRACKET = 4  # compressed data has 13, and UTF-16 trees that are read as UTF-8 have under 1
LONGEST_BYTE_ORDER_MARK = 3
PHOTOSHOP = b"8BPS"  # how its pictures start, which share `.psd` with CorpusSearch


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes
    encoding: str  # empty for a file that holds no trees
    places: list[Place]
    texts: list[str]
    unread: Message | None = None  # why a file is passed over


def read_documents(files: Iterable[File], encoding: str = "utf-8") -> list[Document]:
    """Unpack and read files, all or none."""
    check_encoding(encoding)
    return read_each((file, encoding) for file in unpack(files))


def read_each(files: Iterable[tuple[File, str]]) -> list[Document]:
    """Read unpacked files, each in the encoding that is given with it, all or none."""
    documents, room = [], limits.SENTENCES
    for file, encoding in files:
        if _hides_trees(file, encoding):
            raise _wrong_encoding(file, encoding, line=1)
        documents.append(read_document(file, encoding))
        room -= len(documents[-1].places)
        if room < 0:
            raise Refusal(_("There are more than {limit} sentences."), limit=limits.SENTENCES)
    if room == limits.SENTENCES:
        names = ", ".join(document.name for document in documents[:5]) or "-"
        raise Refusal(_("No bracketed trees were found. Files read: {names}."), names=names)
    return documents


def check_encoding(name: str) -> None:
    if not webencodings.lookup(name):
        template = _(
            "{name} is not an encoding that can be read. The legacy TCVN3 and VNI encodings are not read: "
            "convert such files to UTF-8 first."
        )
        raise Refusal(template, name=name)


def read_document(file: File, encoding: str) -> Document:
    if not _holds_trees(file, encoding):
        return Document(*file, "", [], [], Message(_("It holds no bracketed trees.")))
    return read_trees(file, encoding)


def read_trees(file: File, encoding: str) -> Document:
    """Read a file that is known to be a treebank file."""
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
    raise _wrong_encoding(file, encoding, line=len(f"{before}.".splitlines()))


def encoding_used(file: File, encoding: str) -> str:
    """Return the name of the encoding that `decode` would use."""
    return webencodings.decode(file.content[:LONGEST_BYTE_ORDER_MARK], encoding)[1].name


def _wrong_encoding(file: File, encoding: str, line: int) -> Refusal:
    """Suggest no encoding: windows-1258 accepts the bytes of TCVN3 and VNI, and makes garbage of them."""
    template = _(
        "{file}, line {line}: this is not {encoding} text. The legacy TCVN3 and VNI encodings are not read: "
        "convert such files to UTF-8 first. For any other encoding, name it in the upload form or with --encoding."
    )
    return Refusal(template, file=file.name, line=line, encoding=encoding)


def _holds_trees(file: File, encoding: str) -> bool:
    """Tell a treebank file, even one in the wrong encoding, from notes, patches and pictures."""
    path = PurePosixPath(file.name)
    if is_clutter(file.name) or path.name.lower().endswith(LEFTOVERS) or file.content.startswith(PHOTOSHOP):
        return False
    if path.suffix.lower() in TREE_SUFFIXES:
        return True
    return not PROSE.fullmatch(path.name) and _shows_trees(file.content, encoding)


def _shows_trees(content: bytes, encoding: str) -> bool:
    """A picture's bytes can look like the start of a tree by chance, so what may not be text needs more evidence."""
    decoded = webencodings.decode(content, encoding)[0]
    text = decoded.replace("\0", "")
    if not TREE_LINE.search(text):
        return False
    controls = len(text) - len(CONTROL.sub("", text))
    if controls > CONTROLS_PER_BRACKET * (text.count("(") + text.count(")")):
        return False
    return "\0" not in decoded or bool(TAGGED_WORD.search(text))


def _hides_trees(file: File, encoding: str) -> bool:
    """UTF-16 accepts almost any bytes. That it is the wrong encoding shows only in that the trees are gone."""
    if not webencodings.lookup(encoding).name.startswith("utf-16") or not _holds_trees(file, "utf-8"):
        return False
    return _shows_trees(file.content, "utf-8") and not _shows_trees(file.content, encoding)
