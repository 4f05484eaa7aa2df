"""The notations that files can have, and a file's sentences with and without them."""

from collections.abc import Sequence

from detection.treebank.layouts.bracketed_words import BracketedWords
from detection.treebank.layouts.features import Features
from detection.treebank.layouts.lemmas import Lemmas
from detection.treebank.layouts.meta import Meta

# They are taken out in this order, and put back in the reverse.
NOTATIONS = {notation.name: notation for notation in (Meta(), Lemmas(), BracketedWords(), Features())}


def recognise(texts: list[str]) -> tuple[list[str], list[str]]:
    """Return the names of a file's notations, and its sentences without them."""
    names = []
    for name, notation in NOTATIONS.items():
        if notation.fits(texts):
            names.append(name)
            texts = list(map(notation.plain, texts))
    return names, texts


def plain(text: str, names: Sequence[str]) -> str:
    for name in names:
        text = NOTATIONS[name].plain(text)
    return text


def written(text: str, original: str, names: Sequence[str]) -> str:
    """Write a plain tree as its file does, with all that the file's `original` holds beyond its tree."""
    if not names:
        return text
    notation = NOTATIONS[names[0]]
    return notation.written(written(text, notation.plain(original), names[1:]), original)
