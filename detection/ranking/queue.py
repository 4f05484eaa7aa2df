"""Merge all the evidence into one list, by the chance of an error."""

from collections.abc import Sequence

import numpy as np

from detection.chances import chance_of
from detection.findings import Finding, Study
from detection.ranking import families, labelling
from detection.ranking.merging import explained, merge
from detection.ranking.questions import QUESTIONS
from detection.ranking.spreading import spread
from detection.ranking.suspects import KINDS, PUBLISHED, Evidence, Suspects, of_findings
from detection.treebank.features import codes

FLAGGED = 0.15  # models' suspects for each sentence; further ones wait in the reserve
FEWEST_FLAGGED = 30
LEAST_LOG_ODDS = -4.0  # of a model's suspect that is flagged
POOL = 100_000  # the most that are kept, the reserve included, unless more than that are flagged


def rank(evidence: Sequence[Evidence], study: Study, *, unshown: Sequence[Evidence] = ()) -> list[Finding]:
    """Return findings in the queue's order. Those of `unshown` only keep others off their nodes."""
    forest, sentences = study.forest, len(study.forest.sizes)
    flagged = max(FEWEST_FLAGGED, int(FLAGGED * sentences))
    pool = max(flagged, min(POOL, max(2 * sentences, 10 * FEWEST_FLAGGED)))
    by_rule = [of_findings(each.name, each.find(study)) for each in (*unshown, *evidence) if each.find]
    sources = by_rule + _from_models(evidence, study, pool)
    if not sources:
        return []
    merged = merge(sources, len(by_rule), forest.mother)

    is_published = np.array([each.source == PUBLISHED for each in sources])[merged.source]
    modelled = ~merged.by_rule & ~is_published
    listed = ~modelled | (np.cumsum(modelled) <= pool)
    reserve = explained(merged, forest.mother)
    reserve |= modelled & ((np.cumsum(modelled & ~reserve) > flagged) | (merged.log_odds < LEAST_LOG_ODDS))
    listed &= (merged.source >= len(unshown)) & (study.with_reserve | ~reserve)
    merged, reserve = merged.only(listed), reserve[listed]

    shown = np.flatnonzero(~reserve)
    order = np.concatenate([shown[spread(merged.only(shown), study.features.label)], np.flatnonzero(reserve)])
    merged, reserve = merged.only(order), reserve[order]
    names = codes([each.source for each in sources])[merged.source]
    features = families.features_of(study.features, merged.nodes, names, merged.repairs, merged.log_odds)
    rows = zip(
        merged.source, merged.row.tolist(), merged.log_odds, merged.kinds, reserve.tolist(), features, strict=True
    )
    return [
        sources[source].describe(row)._replace(score=chance_of(odds), kind=KINDS[kind], reserve=held, features=stored)
        for source, row, odds, kind, held, stored in rows
    ]


def _from_models(evidence: Sequence[Evidence], study: Study, most: int) -> list[Suspects]:
    sources = []
    for number, (name, question_of) in enumerate(QUESTIONS.items()):
        study.report(number / (len(QUESTIONS) + 2))
        contexts = [(each.name, context) for each in evidence for context in each.contexts if context.question == name]
        if contexts and len((question := question_of(study.features)).nodes):
            sources.append(labelling.suspects(question, contexts, most))
    study.report(1 / 2)
    return sources + [source for each in evidence if each.suspects for source in each.suspects(study)]
