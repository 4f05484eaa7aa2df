"""A treebank file as text, with the place of each sentence in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import webencodings

from detection import limits
from detection.messages import Message, Refusal, _, joined
from detection.treebank.archives import File, PassedOver, unpack
from detection.treebank.layouts import notations
from detection.treebank.layouts.recognising import hides_trees, reason_to_pass_over
from detection.treebank.layouts.sentences import Place, find_sentences
from detection.treebank.layouts.unsupported import REASONS, format_of_trees
lazy from detection.treebank.layouts.identifiers import identifiers

LONGEST_BYTE_ORDER_MARK = 3
MOST_NAMED = 5  # files, in a refusal

NO_SENTENCES = Message(_("It holds no sentences."))


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes
    encoding: str  # empty for a file that holds no trees
    places: list[Place]
    texts: list[str]  # as plain trees
    written: list[str]  # as they stand in the file
    notations: list[str]  # the names of those that make the difference
    unread: Message | None = None  # why it gives no sentences

    @cached_property
    def identifiers(self) -> list[str]:
        """What the file calls each sentence. They are found on demand, since a scan has no use for them."""
        return identifiers(decode(File(self.name, self.content), self.encoding)[0], self.places) if self.places else []


def read_documents(files: Iterable[File], encoding: str = "utf-8") -> list[Document]:
    """Unpack and read files, all or none."""
    check_encoding(encoding)
    return read_each((file, encoding) for file in unpack(files))


def read_each(files: Iterable[tuple[File, str]]) -> list[Document]:
    """Read unpacked files, each in the encoding that is given with it, all or none."""
    documents, room = [], limits.SENTENCES
    for file, encoding in files:
        if hides_trees(file, encoding):
            raise _wrong_encoding(file, encoding, line=1)
        documents.append(read_document(file, encoding))
        room -= len(documents[-1].places)
        if room < 0:
            raise Refusal(_("There are more than {limit} sentences."), limit=limits.SENTENCES)
    if room == limits.SENTENCES:
        raise _no_trees(documents)
    return documents


def unread_among(documents: Iterable[Document]) -> list[PassedOver]:
    return [PassedOver(document.name, document.unread) for document in documents if document.unread]


def _no_trees(documents: list[Document]) -> Refusal:
    """Name some files with their reasons. Those in a format that cannot be read explain most, and come first."""
    ordered = sorted(unread_among(documents), key=lambda file: file.reason not in REASONS)
    reasons = [joined(file, ": ") for file in ordered[:MOST_NAMED]]
    return Refusal(_("No trees could be read. {reasons}"), reasons=joined(reasons, " "))


def check_encoding(name: str) -> None:
    if not webencodings.lookup(name):
        template = _(
            "{name} is not an encoding that can be read. The legacy TCVN3 and VNI encodings are not read: "
            "convert such files to UTF-8 first."
        )
        raise Refusal(template, name=name)


def read_document(file: File, encoding: str) -> Document:
    if reason := reason_to_pass_over(file, encoding):
        return _unread(file, reason)
    text, encoding = decode(file, encoding)
    places = find_sentences(text)
    written = [text[start:end] for start, end, _line in places]
    names, texts = notations.recognise(written)
    if reason := format_of_trees(texts):
        return _unread(file, reason)
    return Document(*file, encoding, places, texts, written, names, None if places else NO_SENTENCES)


def _unread(file: File, reason: Message) -> Document:
    return Document(*file, "", [], [], [], [], reason)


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
