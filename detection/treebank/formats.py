"""Write a corpus in the formats that other programs read."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import orjson

from detection import limits
from detection.arrays import Ints
from detection.treebank import round_brackets
from detection.treebank.forest import Forest

FORMATS = ("jsonl", "penn", "vtb")


class Source(NamedTuple):
    """What is known of a sentence besides its tree."""

    file: str
    line: int  # before any correction
    identifier: str
    written: str  # as it stands in its file, which may hold more than the plain text that its tree is read from
    corrected: bool = False


def convert(forest: Forest, sources: Iterable[Source], to: str) -> Iterator[bytes]:
    """Yield each sentence in UTF-8. Only `penn` has no place for an unreadable one, and leaves it out."""
    for i, source in enumerate(sources):
        problem = forest.problems.get(i)
        if to == "jsonl":
            record = {
                "file": source.file,
                "line": source.line,
                "identifier": source.identifier,
                "corrected": source.corrected,
                "words": forest.leaves(i),
                "problem": problem.message.text() if problem else None,
                "text": source.written,
            }
            yield orjson.dumps(record) + b"\n"
        elif to == "vtb":
            yield f"<s>\n{source.written if problem else _brackets(forest, i, penn=False)}\n</s>\n".encode()
        elif not problem:
            yield f"{_brackets(forest, i, penn=True)}\n".encode()


def _brackets(forest: Forest, sentence: int, *, penn: bool) -> str:
    nodes = slice(forest.first[sentence], forest.first[sentence + 1])
    depths = forest.depth[nodes].tolist()
    rows = list(zip(forest.label[nodes].tolist(), forest.word[nodes].tolist(), depths, [*depths[1:], 0], strict=True))
    bare = not penn and depths.count(1) == 1
    parts: list[str] = []
    columns = [0]  # columns[d]: where the nodes at depth d begin
    previous_word = True
    for label, word, depth, following in rows[bare:]:
        text = f"({forest.labels[label]} "
        if not penn and parts and previous_word:
            parts.append("\n" + " " * columns[depth - bare])
        columns[depth - bare + 1 :] = [columns[depth - bare] + len(text)]
        if previous_word := bool(word):
            closers = ")" * (depth - following + 1 - (bare and not following))
            text += (_penn_word(forest.words[word]) + closers + " ") if penn else (forest.words[word] + closers)
        parts.append(text)
    return "".join(parts).rstrip()


def _penn_word(word: str) -> str:
    """NLTK splits a word at a space, and takes a backslash before a bracket for an escape."""
    if word.isalnum():
        return word
    word = round_brackets.spelt(re.sub(r"\s+", "_", word), round_brackets.PENN)
    return word + " " if word.endswith("\\") else word


def subtrees(forest: Forest, nodes: Ints) -> Iterator[str]:
    """Yield each node's subtree on one line."""
    openers = np.array([f"({label} " for label in forest.labels], object)
    words = np.array([" ".join(word.split()) or word for word in forest.words], object)
    closed = np.where(forest.is_phrase, 0, forest.depth + 1 - np.append(forest.depth[1:], 0))
    closers = np.array(["", *(")" * n + " " for n in range(1, limits.TREE_DEPTH + 3))], object)
    pieces = np.column_stack([openers[forest.label], words[forest.word], closers[closed]]).ravel().tolist()
    surplus = forest.depth[nodes] - np.append(forest.depth, 0)[forest.after[nodes]]
    for start, end, extra in zip(nodes.tolist(), forest.after[nodes].tolist(), surplus.tolist(), strict=True):
        yield "".join(pieces[3 * start : 3 * end])[: -extra - 1]
