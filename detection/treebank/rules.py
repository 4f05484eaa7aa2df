"""Rules and their equivalence classes (Dickinson 2008; Nguyen, Nguyen, Dang and Nguyen)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, group, intern, mix
from detection.treebank.forest import NONE, Forest
from detection.treebank.tagset import Tagset


class Rule(NamedTuple):
    mother: str  # with its ancestors where Markovized: `NP^PP`
    daughters: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.mother} → {' '.join(self.daughters) or '∅'}"


@dataclass(frozen=True)
class Classes:
    """The equivalence classes of a corpus's rules."""

    rules: list[Rule]
    count: Ints
    of_node: Ints  # node -> place in `rules`, or NONE for a word or a wrapper


def reduced_category(forest: Forest, tagset: Tagset) -> tuple[list[str], Ints]:
    """Return what each node counts as among daughters: its merged category, or NONE if it is ignored."""
    merged = {tag: head for head, tags in tagset.merged.items() for tag in tags}
    names, of_category = intern(merged.get(name, name) for name in forest.categories)
    of_category[[name in tagset.ignored or not name[:1].isalpha() for name in forest.categories]] = NONE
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

    begins = np.flatnonzero(np.diff(mother, prepend=NONE))
    lengths = np.diff(begins, append=len(kind))
    place = np.arange(len(kind)) - np.repeat(begins, lengths)
    run = np.full(len(forest), len(begins), np.int32)  # the extra run is that of no daughters
    run[mother[begins]] = np.arange(len(begins))
    begins = np.append(begins, len(kind))
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(mix(place * len(names) + kind))])[begins]
    shapes, lengths = np.append(np.diff(sums), np.zeros(1, np.uint64)), np.append(lengths, 0)

    phrases = np.flatnonzero(forest.is_phrase & (forest.depth > 0) & ~forest.is_metadata)
    line, ancestor = [forest.category[phrases]], phrases
    for _level in range(min(markov, int(forest.depth.max(initial=0)))):
        ancestor = np.where(ancestor == NONE, NONE, forest.mother[ancestor])
        line.append(np.where(ancestor == NONE, NONE, forest.category[ancestor]))
    number, example = group(mix(shapes[run[phrases]], *line))

    runs, spelled = run[phrases[example]], np.array(names, object)[kind]
    lineages = zip(*(column[example].tolist() for column in line), strict=True)
    distinct, lineage = intern(lineages)
    mothers = ["^".join(forest.categories[c] for c in each if c != NONE) for each in distinct]
    rules = [
        Rule(mothers[m], tuple(spelled[begin : begin + length]))
        for m, begin, length in zip(lineage.tolist(), begins[runs].tolist(), lengths[runs].tolist(), strict=True)
    ]
    of_node = np.full(len(forest), NONE, np.int32)
    of_node[phrases] = number
    return Classes(rules, np.bincount(number, minlength=len(rules)), of_node)
