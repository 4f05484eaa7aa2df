"""Say which documents gave no sentences, and why."""

from collections.abc import Iterable

from detection.messages import Message, _
from detection.treebank.archives import PassedOver
from detection.treebank.documents import Document


def why_unread(document: Document) -> Message | None:
    """A treebank file that is empty, or holds only comments, is passed over as much as any other file."""
    if document.places:
        return None
    return document.unread or Message(_("It holds no sentences."))


def unread_among(documents: Iterable[Document]) -> list[PassedOver]:
    return [PassedOver(document.name, reason) for document in documents if (reason := why_unread(document))]
