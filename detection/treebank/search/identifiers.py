"""How a query finds sentences by their identifiers."""

import unicodedata

BY_IDENTIFIER = "id"  # the kind of search. It finds sentences, where the others find nodes.


def spellings(query: str) -> set[str]:
    """Return the identifiers that a query stands for: itself, with its letters composed or not."""
    query = " ".join(query.split())
    return {query, unicodedata.normalize("NFC", query), unicodedata.normalize("NFD", query)} - {""}
