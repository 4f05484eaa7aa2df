"""Rules and their equivalence classes (Dickinson 2008; Nguyen, Nguyen, Dang and Nguyen)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from detection.arrays import Ints, group, intern, mix, places_in_runs
from detection.treebank.forest import NONE, Forest
from detection.treebank.tagset import Tagset

EDGE = 0  # among daughters: the end of one rule, and the start of the next
NO_DAUGHTERS = "∅"


@dataclass(frozen=True)
class Classes:
    """The equivalence classes of a corpus's rules."""

    mothers: list[str]  # with their ancestors where Markovized: `NP^PP`
    mother: Ints  # class -> place in `mothers`
    categories: list[str]
    daughters: Ints  # places in `categories`: each class's daughters and an EDGE, class after class
    count: Ints
    of_node: Ints  # node -> class, or NONE for a word or a wrapper

    @cached_property
    def sides(self) -> list[str]:
        """Each class's daughters as text."""
        spelled = np.array(["\n", *(f"{name} " for name in self.categories[1:])], object)[self.daughters]
        return [side[:-1] or NO_DAUGHTERS for side in "".join(spelled.tolist()).split("\n")[:-1]]

    @cached_property
    def names(self) -> list[str]:
        """Each class as text: `PP^VP → E NP`."""
        return [f"{self.mothers[m]} → {side}" for m, side in zip(self.mother.tolist(), self.sides, strict=True)]


def merged_tags(tagset: Tagset) -> dict[str, str]:
    """Return the word tags that count as another in a class, each with that other."""
    return {tag: head for head, tags in tagset.merged.items() for tag in tags}


def is_ignored(category: str, tagset: Tagset) -> bool:
    return category in tagset.ignored or not category[:1].isalpha()


def reduced_category(forest: Forest, tagset: Tagset) -> tuple[list[str], Ints]:
    """Return what each node counts as among daughters: its merged category, or NONE if it is ignored."""
    merged = merged_tags(tagset)
    names, of_category = intern(["", *(merged.get(name, name) for name in forest.categories)])
    of_category = of_category[1:]
    of_category[[is_ignored(name, tagset) for name in forest.categories]] = NONE
    reduced = of_category[forest.category]
    reduced[forest.is_metadata | (forest.depth == 0)] = NONE
    return names, reduced


def rule_classes(forest: Forest, tagset: Tagset, markov: int) -> Classes:
    """Reduce every phrase to its class, with `markov` ancestors added to the mother."""
    names, reduced = reduced_category(forest, tagset)
    daughters = forest.by_level[reduced[forest.by_level] != NONE]
    kind, mother = reduced[daughters], forest.mother[daughters]
    fresh = np.ones(len(kind), bool)
    fresh[1:] = (kind[1:] != kind[:-1]) | (mother[1:] != mother[:-1])
    kind, mother = kind[fresh], mother[fresh]

    # Each mother's daughters are a run. One more run, at the end, is that of no daughters.
    begins = np.flatnonzero(np.diff(mother, prepend=NONE, append=NONE - 1))
    lengths = np.diff(begins, append=len(kind))
    run = np.full(len(forest), len(begins) - 1, np.int32)
    run[mother[begins[:-1]]] = np.arange(len(begins) - 1)
    hashes = mix(1, np.arange(lengths.max()))[places_in_runs(lengths)] * mix(2, np.arange(len(names)))[kind]
    shapes = np.add.reduceat(np.append(hashes, np.zeros(1, np.uint64)), begins)

    phrases = np.flatnonzero(forest.is_phrase & (forest.depth > 0) & ~forest.is_metadata)
    line, ancestor = [forest.category[phrases]], phrases
    for _level in range(min(markov, int(forest.depth.max(initial=0)))):
        ancestor = np.where(ancestor == NONE, NONE, forest.mother[ancestor])
        line.append(np.where(ancestor == NONE, NONE, forest.category[ancestor]))
    number, example = group(mix(shapes[run[phrases]], *line))
    of_node = np.full(len(forest), NONE, np.int32)
    of_node[phrases] = number

    lineage, distinct = group(mix(*(column[example] for column in line)))
    lineages = zip(*(column[example[distinct]].tolist() for column in line), strict=True)
    mothers = ["^".join(forest.categories[c] for c in each if c != NONE) for each in lineages]
    runs = run[phrases[example]]
    size = lengths[runs] + 1
    spelled = np.append(kind, EDGE)[np.repeat(begins[runs], size) + places_in_runs(size)]
    spelled[np.cumsum(size) - 1] = EDGE
    return Classes(mothers, lineage, names, spelled, np.bincount(number, minlength=len(runs)), of_node)
