"""The labels outside its tag set that a corpus uses regularly. Whether they belong in it is for a lead to say."""

from collections import Counter
from typing import Literal, NamedTuple

from detection.treebank.features import NodeFeatures
from detection.treebank.forest import Forest
from detection.treebank.labels import Label
from detection.treebank.tagset import OWN, Tagset
from detection.treebank.typos.conventions import sort_out
from detection.treebank.typos.usage import FEWEST_REGULAR, Level, Usage


class Unlisted(NamedTuple):
    name: str
    table: Literal["phrases", "words", "functions"]
    count: int  # type: ignore[assignment]  # it hides `tuple.count`


def regular_unlisted(forest: Forest, tagset: Tagset) -> list[Unlisted]:
    """Return the categories and function tags that `form` takes for conventions, the commonest first.

    This weighs trees, as a scan does, so it is too slow for a request on a large corpus.
    """
    if tagset.name == OWN or not len(forest):
        return []
    usage = Usage(NodeFeatures(forest, tagset))
    sort_out(usage)
    categories, on_words, functions = Counter[str](), Counter[str](), Counter[str]()
    for level in Level:
        for label in usage.legal[level]:
            nodes, parts = usage.nodes[level][label], Label.parse(label)
            nodes = nodes[usage.features.real[nodes]]
            categories[parts.category] += len(nodes)
            on_words[parts.category] += int(forest.is_word[nodes].sum())
            functions.update(dict.fromkeys(parts.functions, len(nodes)))
    unlisted = [
        Unlisted(name, "words" if 2 * on_words[name] > count else "phrases", count)
        for name, count in categories.items()
        if not tagset.knows(name)
    ]
    unlisted += [
        Unlisted(name, "functions", count) for name, count in functions.items() if name not in tagset.functions
    ]
    regular = [each for each in unlisted if each.count >= FEWEST_REGULAR and each.name not in tagset.rejected]
    return sorted(regular, key=lambda each: (-each.count, each.name))
