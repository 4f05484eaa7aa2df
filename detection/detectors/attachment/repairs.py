"""The repairs that make a tree much likelier, as suspects."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints, Mask, Records, group, mix
from detection.detectors.attachment.changes import Change
from detection.detectors.attachment.configurations import Configurations
from detection.findings import Finding, Flag, Kind
from detection.ranking.chances import calibrated
from detection.ranking.suspects import KINDS, Suspects
from detection.structure import models, proposals, weights
from detection.structure.trees import LEFT_EDGE, LOWER, RAISE, RELABEL, UNWRAP, WRAP, Treebank
from detection.treebank.features import NodeFeatures, codes
from detection.treebank.forest import NONE
from detection.treebank.labels import without_index

# Each sort is calibrated by itself, since a likelihood says more about some than about others.
SORTS = {"move": (RAISE, LOWER), "wrap": (WRAP,), "unwrap": (UNWRAP,)}
STEP = 2.0  # the log odds against each further level, sister or label that a slip must have involved
BRACKET_LABEL = 0.5  # the weight of `_log_label_probability`
SUGGESTIONS = 3
WORTH_SUGGESTING = 2.0  # the most by which a further suggestion's score is below the first's


class Places(NamedTuple):
    """The forest's nodes that each repair concerns."""

    first: Ints
    mother: Ints  # the one that `first` has now
    target: Ints  # its new one, or for a new phrase that phrase's mother
    flagged: Ints  # the phrase that is unwrapped, or else `first`


class Scored(NamedTuple):
    repairs: Records
    places: Places
    scores: Floats  # the log likelihood ratio, with the log probability of the slip; above 0, and the highest first


def likely_repairs(of: NodeFeatures, configurations: Configurations) -> list[Suspects]:
    """Return the suspects of each sort. Of the repairs that change one phrase, only the best is a suspect."""
    repairs, places, scores = _scored(of)
    at_node: dict[int, list[int]] = defaultdict(list)
    for number, node in enumerate(places.flagged.tolist()):
        at_node[node].append(number)

    def describe(number: int) -> Finding:
        node, least = int(places.flagged[number]), scores[number] - WORTH_SUGGESTING
        others = [each for each in at_node[node] if each > number and scores[each] > least]
        change, *further = (Change(of, repairs[each]) for each in [number, *others][:SUGGESTIONS])
        reason, example = configurations.contrast(change.phrases_before(), change.phrases_after())
        fixes = tuple(each.fix() for each in (change, *further))
        return Finding(node, 0, Flag("attachment", change.rule(), example), reason, fixes)

    new_mother = np.where(repairs["operation"] == WRAP, codes(of.labels)[repairs["phrase_label"]], 0)
    alike = mix(repairs["operation"], of.label_code[places.mother], of.label_code[places.target], new_mother)
    is_best = _is_best_of_its_phrases(places)

    def of_sort(name: str) -> Suspects:
        rows = np.flatnonzero(is_best & np.isin(repairs["operation"], SORTS[name]))
        return Suspects(
            source=name,
            nodes=places.flagged[rows],
            log_odds=calibrated(scores[rows], repairs["sentence"][rows], len(of.forest.sizes)),
            kinds=np.full(len(rows), KINDS.index(Kind.STRUCTURE)),
            repairs=alike[rows].astype(np.uint32),
            describe=lambda row: describe(rows[row]),
            targets=places.target[rows],
        )

    return [of_sort(name) for name in SORTS]


def _scored(of: NodeFeatures) -> Scored:
    treebank, chains = Treebank.of(of), models.chains_of(models.MODELS)
    repairs = proposals.proposals(of, treebank)
    log_ratios = weights.log_ratios(repairs, models.gains(treebank, chains, models.counted(treebank, chains), repairs))
    places = _places(of, repairs)
    scores = log_ratios + _log_channel(of, repairs, places)
    unwanted = _outdone(of, repairs, places, scores) | _loses_an_index(of, repairs, places)
    likely = np.flatnonzero((scores > 0) & (repairs["operation"] != RELABEL) & ~unwanted)
    order = likely[np.argsort(-scores[likely], kind="stable")]
    return Scored(repairs[order], Places(*(each[order] for each in places)), scores[order])


def _is_best_of_its_phrases(places: Places) -> Mask:
    """The repairs come best first. One that changes the same phrase as an earlier one explains the same oddity."""
    is_best, changed = np.zeros(len(places.mother), bool), set[int]()
    for number, phrases in enumerate(zip(places.mother.tolist(), places.target.tolist(), strict=True)):
        if changed.isdisjoint(phrases):
            is_best[number] = True
            changed.update(phrases)
    return is_best


def _places(of: NodeFeatures, repairs: Records) -> Places:
    start = of.forest.first[repairs["sentence"]]
    first = start + repairs["first"]
    mother = of.forest.mother[first]
    target = np.where(repairs["operation"] == WRAP, mother, start + repairs["target"])
    return Places(first, mother, target, np.where(repairs["operation"] == UNWRAP, mother, first))


def _log_channel(of: NodeFeatures, repairs: Records, places: Places) -> Floats:
    """Return the log probability, up to a constant, of the slip that each repair would undo. It is at most 0."""
    is_move = np.isin(repairs["operation"], SORTS["move"])
    # The simplest slip misplaces one closing bracket. At a left edge, it takes an opening one with its label.
    steps = is_move * (repairs["levels"] - 1 + repairs["width"] - 1 + (repairs["edge"] == LEFT_EDGE))
    steps += repairs["new_label"] != NONE
    # A needless bracket has a fitting label, and the more daughters it holds, the more it looks meant.
    needless = BRACKET_LABEL * _log_label_probability(of)[places.mother] - (repairs["width"] - 1)
    return np.where(repairs["operation"] == UNWRAP, needless, 0) - STEP * steps


def _log_label_probability(of: NodeFeatures) -> Floats:
    """Node -> log P(its label | its first and last daughter), itself left out; 0 for a word.

    So a rare or wrong label does not make a phrase needless.
    """
    phrases = np.flatnonzero(of.forest.is_phrase)
    label, first, last = (of.label[each] for each in (phrases, phrases + 1, of.last_daughter[phrases]))

    def times(*columns: Ints) -> Ints:
        number = group(mix(*columns))[0]
        return np.bincount(number)[number]

    def given(context: tuple[Ints, ...], in_shorter_context: Floats) -> Floats:
        return (times(*context, label) - 1 + in_shorter_context) / times(*context)

    prior = times(label) / len(phrases)
    result = np.zeros(len(of.forest), np.float32)
    result[phrases] = np.log(given((first, last), (given((first,), prior) + given((last,), prior)) / 2))
    return result


def _outdone(of: NodeFeatures, repairs: Records, places: Places, scores: Floats) -> Mask:
    """Tell the repairs that gain less than another label nearby would. There the error is not one of structure."""
    relabels = repairs["operation"] == RELABEL
    best = np.zeros(len(of.forest) + 1)  # node -> the best relabelling of it or of a daughter
    for nodes in (places.first, places.mother):
        np.maximum.at(best, nodes[relabels], scores[relabels])
    return np.maximum(best[places.mother], best[places.first]) >= scores


def _loses_an_index(of: NodeFeatures, repairs: Records, places: Places) -> Mask:
    indexed = np.array([without_index(label) != label for label in of.forest.labels])
    return np.asarray((repairs["operation"] == UNWRAP) & indexed[of.forest.label[places.mother]])
