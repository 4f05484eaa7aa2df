"""The repairs that make a tree much likelier, as suspects."""

from collections import defaultdict

import numpy as np

from detection.arrays import Mask, mix
from detection.chances import calibrated
from detection.detectors.attachment.changes import Change
from detection.detectors.attachment.configurations import Configurations
from detection.detectors.attachment.scoring import MOVES, Places, scored
from detection.findings import Finding, Flag, Kind
from detection.ranking.suspects import KINDS, Suspects
from detection.structure.trees import UNWRAP, WRAP
from detection.treebank.features import NodeFeatures, codes

# Each sort is calibrated by itself, since a likelihood says more about some than about others.
SORTS = {"move": MOVES, "wrap": (WRAP,), "unwrap": (UNWRAP,)}
SUGGESTIONS = 3
WORTH_SUGGESTING = 2.0  # the most by which a further suggestion's score is below the first's


def likely_repairs(of: NodeFeatures, configurations: Configurations) -> list[Suspects]:
    """Return the suspects of each sort. Of the repairs that change one phrase, only the best is a suspect."""
    repairs, places, scores = scored(of)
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


def _is_best_of_its_phrases(places: Places) -> Mask:
    """The repairs come best first. One that changes the same phrase as an earlier one explains the same oddity."""
    is_best, changed = np.zeros(len(places.mother), bool), set[int]()
    for number, phrases in enumerate(zip(places.mother.tolist(), places.target.tolist(), strict=True)):
        if changed.isdisjoint(phrases):
            is_best[number] = True
            changed.update(phrases)
    return is_best
