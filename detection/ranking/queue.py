"""Merge all the evidence into one ranked list."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, Mask, places_in_runs
from detection.findings import Finding, Study
from detection.ranking.learning import traits
from detection.ranking.questions import QUESTIONS, Context
from detection.ranking.weighing import Suspects, weigh
from detection.treebank.features import NodeFeatures, codes

FLAGGED = 0.15  # suspects for each sentence; further ones wait in the reserve for verdicts to bring them forward
POOL = 100_000  # the most suspects that are kept, the reserve included, unless more than that are flagged
LEAST_SCORE = 1.0
CERTAIN = 16.0  # a suspect that scores this is wrong by itself, whatever its neighbours are


class Evidence(NamedTuple):
    """What one detector brings: contexts for the model, or suspects that it finds by itself."""

    name: str
    title: str
    contexts: Sequence[Context] = ()
    suspects: Callable[[Study, NodeFeatures], Suspects] | None = None
    find: Callable[[Study], list[Finding]] | None = None  # each finding's score is its chance of being an error


def _scored(name: str, findings: list[Finding]) -> Suspects:
    nodes, chances = np.array([each.node for each in findings], int), np.array([each.score for each in findings])
    templates = codes([each.reason.template for each in findings])
    return Suspects(name, nodes, 22 * chances, templates, findings.__getitem__)


def rank(evidence: Sequence[Evidence], study: Study) -> list[Finding]:
    forest, around = study.forest, study.features
    sentences = len(forest.sizes)
    flagged = max(30, int(FLAGGED * sentences))
    pool = max(flagged, min(POOL, max(sentences, 300)))
    found = [each.suspects(study, around) for each in evidence if each.suspects]
    found += [_scored(each.name, each.find(study)) for each in evidence if each.find]
    direct = len(found)
    for number, (name, kind) in enumerate(QUESTIONS.items()):
        study.report(number / len(QUESTIONS))
        contexts = [(each.name, context) for each in evidence for context in each.contexts if context.question == name]
        if contexts and len((question := kind(around)).nodes):
            found.append(weigh(question, contexts, pool))
    if not found:
        return []

    source = np.repeat(np.arange(len(found)), [len(each.nodes) for each in found])
    row = places_in_runs(np.bincount(source, minlength=len(found)))
    nodes, scores, repairs = (
        np.concatenate([getattr(each, name) for each in found]) for name in ("nodes", "scores", "repairs")
    )
    order = np.argsort(-scores, kind="stable")
    order = order[np.sort(np.unique(nodes[order], return_index=True)[1])]
    # What a detector finds by itself is never too weak, and takes the model's reason and fixes if they score higher.
    modelled = ~np.isin(nodes[order], nodes[source < direct])
    place = np.cumsum(source[order] >= direct)
    weak = modelled & ((place > flagged) | (scores[order] < LEAST_SCORE))
    kept = ~modelled | (place <= pool)
    order, weak = order[kept], weak[kept]
    reserve = _reserved(nodes[order], forest.mother[nodes[order]], weak, scores[order] >= CERTAIN)
    kinds = codes([each.kind for each in found])[source[order]]
    described = traits(around, nodes[order], kinds, repairs[order], scores[order])
    return [
        found[source[i]].describe(int(row[i]))._replace(reserve=held, traits=record.tobytes())
        for i, held, record in zip(order.tolist(), reserve, described, strict=True)
        if study.with_reserve or not held
    ]


def _reserved(nodes: Ints, mothers: Ints, weak: Mask, certain: Mask) -> list[bool]:
    """An error makes its mother, daughters and sisters look odd too, so only the strongest of them is flagged."""
    flagged, above, reserve = set[int](), set[int](), []
    for node, mother, is_weak, is_certain in zip(
        *(each.tolist() for each in (nodes, mothers, weak, certain)), strict=True
    ):
        reserve.append(is_weak or (not is_certain and (mother in flagged or mother in above or node in above)))
        if not reserve[-1]:
            flagged.add(node)
            above.add(mother)
    return reserve
