"""What counts as a sentence's words: its leaves, less empty elements and metadata."""

from collections.abc import Iterable, Iterator

from detection.treebank.brackets import pieces
from detection.treebank.labels import WRAPPER, is_empty

CODE = "CODE"  # CorpusSearch's comment, anywhere in a tree, with all that is under it
ID = "ID"  # CorpusSearch's identifier, straight under the wrapper. Anywhere else it is a word tag.

type Node = tuple[str, str, int]  # label, word or nothing, and depth, which is 0 for a wrapper


def is_metadata(label: str, depth: int) -> bool:
    return label == CODE or (label == ID and depth == 1)


def words_among(nodes: Iterable[Node]) -> list[str]:
    """Return the words of one tree's nodes, which come in reading order. `Forest.is_word` says the same of many."""
    words, code_depth = [], None
    for label, word, depth in nodes:
        if code_depth is None or depth <= code_depth:
            code_depth = depth if label == CODE else None
        if word and code_depth is None and not is_metadata(label, depth) and not is_empty(label, word):
            words.append(word)
    return words


def words_in(text: str) -> list[str]:
    """Return the words of a sentence's text, which need not be readable. Plain text is divided at its spaces."""
    return words_among(_nodes(text)) if text.startswith("(") else text.split()


def _nodes(text: str) -> Iterator[Node]:
    depth = 0 if WRAPPER.match(text) else 1
    for piece in pieces(text):
        yield piece.label, piece.word, depth
        depth += 1 - piece.tail.count(")")
