"""The identifiers of a document's sentences, and how a query finds them."""

import unicodedata

from detection.treebank.archives import File
from detection.treebank.documents import Document, decode
from detection.treebank.layouts.identifiers import identifiers

BY_IDENTIFIER = "id"  # the kind of search. It finds sentences, where the others find nodes.


def identifiers_in(document: Document) -> list[str]:
    if not document.places:
        return []
    text, _encoding = decode(File(document.name, document.content), document.encoding)
    return identifiers(text, document.places)


def spellings(query: str) -> set[str]:
    """Return the identifiers that a query stands for: itself, with its letters composed or not."""
    query = " ".join(query.split())
    return {query, unicodedata.normalize("NFC", query), unicodedata.normalize("NFD", query)} - {""}
