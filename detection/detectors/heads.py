"""Phrases without a head mark, where the corpus marks the head of such phrases."""

from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints, Mask, group, mix
from detection.chances import slip_chance
from detection.detectors.usage import NEARLY_ALWAYS
from detection.findings import Finding, Fix, Flag, Kind, Study
from detection.messages import Message, _
from detection.ranking.links import category_pattern
from detection.ranking.suspects import Evidence
from detection.treebank.edits import Edit
from detection.treebank.features import at
from detection.treebank.head_marks import corpus_mark
from detection.treebank.labels import Label
from detection.treebank.search.pattern import escaped

REASON = _("{mother} has {found} marked as its head {usual_times}, but has {found} and no head mark {times}.")
MARK = _("Mark {found} as the head of {mother}")


class Daughters(NamedTuple):
    """The daughters of all phrases. Each array has one entry a daughter."""

    nodes: Ints
    mothers: Ints
    is_head: Mask
    in_headed: Mask  # whether it or a sister has the mark
    pair: Ints  # numbers the pairs of the mother's category and its own, empty elements apart


def find(study: Study) -> list[Finding]:
    forest, mark = study.forest, corpus_mark(study.forest, study.tagset)
    is_head = np.array([mark in Label.parse(label).functions for label in forest.labels], bool)[forest.label]
    if not mark or not is_head.any():
        return []
    nodes = np.flatnonzero(forest.depth > 1)
    mothers = forest.mother[nodes]
    is_empty = np.array([word.startswith("*") for word in forest.words], bool)[forest.word[nodes]]
    pair = group(mix(forest.category[mothers], forest.category[nodes], is_empty))[0]
    daughters = Daughters(nodes, mothers, is_head[nodes], np.isin(mothers, forest.mother[is_head]), pair)

    marked, unmarked = _phrases(daughters, daughters.is_head), _phrases(daughters, ~daughters.in_headed)
    rows = _likeliest_heads(study, daughters)
    rows = rows[marked[pair[rows]] >= NEARLY_ALWAYS * unmarked[pair[rows]]]
    excused = is_empty | _is_convention(study, daughters) | _has_unmarked_head(daughters)
    rows = rows[~(excused | _has_mistyped_sister(study, daughters))[rows]]

    heads = np.flatnonzero(daughters.is_head)[::-1]
    examples = dict(zip(pair[heads].tolist(), mothers[heads].tolist(), strict=True))
    return [
        _finding(study, node, mark, int(unmarked[each]), int(marked[each]), examples[each])
        for node, each in zip(nodes[rows].tolist(), pair[rows].tolist(), strict=True)
    ]


def _phrases(daughters: Daughters, chosen: Mask) -> Ints:
    """For each pair of categories, count the phrases that have at least one of the chosen daughters."""
    pairs = daughters.pair[chosen]
    one_of_each = group(mix(daughters.mothers[chosen], pairs))[1]
    return np.bincount(pairs[one_of_each], minlength=daughters.pair.max(initial=0) + 1)


def _likeliest_heads(study: Study, daughters: Daughters) -> Ints:
    """Return the place in `daughters` of the likeliest head of each unmarked phrase."""
    chances = _head_chances(study, daughters)
    rows = np.flatnonzero(~daughters.in_headed)
    rows = rows[np.argsort(-chances[rows], kind="stable")]
    return np.sort(rows[group(daughters.mothers[rows])[1]])


def _head_chances(study: Study, daughters: Daughters) -> Floats:
    """Return each daughter's chance of being the head, from 0 to 1, as the marked phrases show.

    Each context refines the one before, whose estimate counts as one more observation.
    """
    forest, nodes = study.forest, daughters.nodes
    first_of_its_kind = np.zeros(len(nodes), bool)
    first_of_its_kind[group(mix(daughters.mothers, daughters.pair))[1]] = True
    refinements = [
        mix(daughters.pair, first_of_its_kind),
        at(forest.category, forest.left[nodes]),
        at(forest.category, forest.right[nodes]),
        mix(study.features.daughter_categories[daughters.mothers], forest.position[nodes]),
    ]
    context, chances = np.zeros(len(nodes), int), np.zeros(len(nodes))
    for refinement in refinements:
        context = group(mix(context, refinement))[0]
        heads, seen = np.bincount(context, daughters.is_head), np.bincount(context, daughters.in_headed)
        chances = (heads[context] + chances) / (seen[context] + 1)
    return chances


def _is_convention(study: Study, daughters: Daughters) -> Mask:
    """Tell the daughters of phrases whose closer likes, such as other coordinations, often have no mark either."""
    forest, nodes = study.forest, daughters.nodes
    convention = np.zeros(len(nodes), bool)
    for likeness in (
        at(forest.category, forest.right[nodes]),
        mix(study.features.daughter_categories[daughters.mothers], forest.position[nodes]),
        study.features.label[daughters.mothers],
    ):
        context = group(mix(daughters.pair, likeness))[0]
        alike = daughters._replace(pair=context)
        others_unmarked = _phrases(alike, ~daughters.in_headed) - 1
        convention |= (NEARLY_ALWAYS * others_unmarked > _phrases(alike, daughters.in_headed))[context]
    return convention


def _has_unmarked_head(daughters: Daughters) -> Mask:
    """Some heads never take the mark, such as NIIVTB's word-level phrases. Most phrases that hold one have none."""
    others_unmarked = _phrases(daughters, ~daughters.in_headed) - 1
    takes_no_mark = (others_unmarked > _phrases(daughters, daughters.in_headed))[daughters.pair]
    return np.isin(daughters.mothers, daughters.mothers[takes_no_mark])


def _has_mistyped_sister(study: Study, daughters: Daughters) -> Mask:
    """The mark may be there, misspelt as in `NH` or `N-h`. Mending the label then brings it back."""
    return np.isin(daughters.mothers, study.forest.mother[list(study.mistyped)])


def _finding(study: Study, node: int, mark: str, times: int, usual_times: int, example: int) -> Finding:
    forest = study.forest
    mother, found = (forest.categories[forest.category[each]] for each in (forest.mother[node], node))
    phrase, marked = category_pattern(mother), f"[-=]{escaped(mark)}([-=]|$)"
    overt = r"< * !< /^\*/"
    links = {
        "usual_times": ("pattern", f"{phrase} < (/^{escaped(found)}([-=].*)?{marked}/ {overt})"),
        "times": ("pattern", rf"{phrase} < ({category_pattern(found)} {overt}) !< /^\p{{L}}.*{marked}/"),
    }
    names = {"mother": mother, "found": found}
    return Finding(
        node,
        slip_chance(times, usual_times),
        Flag("head", f"{found} ⇒ {found}-{mark} /{mother}", (example,)),
        Message(REASON, {**names, "times": times, "usual_times": usual_times}, links),
        (Fix(Message(MARK, names), Edit("head", text=mark)),),
        kind=Kind.HEAD_MARK,
    )


EVIDENCE = Evidence("head", _("Missing head marks"), find=find)
