"""The labels outside its tag set that a corpus uses regularly. Whether they belong in it is for a lead to say."""

from collections import Counter
from typing import Literal, NamedTuple

from detection.treebank.features import NodeFeatures
from detection.treebank.forest import Forest
from detection.treebank.label_counts import Counts, count_labels
from detection.treebank.labels import Label
from detection.treebank.tagset import OWN, Tagset
from detection.treebank.typos.conventions import accept_conventions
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
    accept_conventions(usage)
    categories, functions = Counter[str](), Counter[str]()
    for level in Level:
        for label in usage.legal[level]:
            times, parts = int(usage.features.real[usage.nodes[level][label]].sum()), Label.parse(label)
            categories[parts.category] += times
            functions.update(dict.fromkeys(parts.functions, times))
    counts = count_labels(forest)  # which the tag set's page shows, and a question's link finds
    unlisted = [_at_commoner_level(name, counts) for name in _regular(categories) if not tagset.knows(name)]
    unlisted += [
        Unlisted(name, "functions", counts["functions"][name])
        for name in _regular(functions)
        if name not in tagset.functions
    ]
    unanswered = [each for each in unlisted if each.name not in tagset.rejected]
    return sorted(unanswered, key=lambda each: (-each.count, each.name))


def _regular(uses: Counter[str]) -> list[str]:
    return [name for name, times in uses.items() if times >= FEWEST_REGULAR]


def _at_commoner_level(category: str, counts: Counts) -> Unlisted:
    if counts["words"][category] > counts["phrases"][category]:
        return Unlisted(category, "words", counts["words"][category])
    return Unlisted(category, "phrases", counts["phrases"][category])
