"""A tree as plain data, for drawing."""

from collections.abc import Collection
from typing import Any

from detection.treebank.forest import Forest

Outline = dict[str, Any]


def outline(forest: Forest, sentence: int, marked: Collection[int] = ()) -> Outline | None:
    """Return nested `{label, word or children, silent?, marked?}`, or None for an unreadable sentence.

    A silent leaf is an empty element or metadata. `marked` counts the sentence's nodes from 0.
    """
    nodes = slice(forest.first[sentence], forest.first[sentence + 1])
    columns = (forest.label[nodes], forest.raw_word[nodes], forest.depth[nodes], forest.is_word[nodes])
    line: list[Outline] = []
    for number, (label, word, depth, is_word) in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        text = forest.raw_words[word]
        node: Outline = {"label": forest.labels[label]} | ({"word": text} if text else {"children": []})
        if text and not is_word:
            node["silent"] = True
        if number in marked:
            node["marked"] = True
        line[depth:] = [node]
        if depth:
            line[depth - 1]["children"].append(node)
    return line[0] if line else None
