"""Merge all the evidence into one list, by the chance of an error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints, Mask, mix, places_in_groups
from detection.findings import Finding, Kind, Study
from detection.ranking import families, labelling
from detection.ranking.chances import chance_of
from detection.ranking.questions import QUESTIONS
from detection.ranking.suspects import KINDS, PUBLISHED, Evidence, Suspects, of_findings
from detection.treebank.features import codes

FLAGGED = (
    0.15  # models' suspects for each sentence; further ones wait in the reserve for verdicts to bring them forward
)
FEWEST_FLAGGED = 30
LEAST_LOG_ODDS = -4.0  # of a model's suspect that is flagged
POOL = 100_000  # the most that are kept, the reserve included, unless more than that are flagged
FAMILY_SHARE, KIND_SHARE = 1 / 5, 2 / 3  # of any start of the queue that one family or kind may take, while others wait
FIRST_FREE = 5  # members of a family or kind that take their places whatever its share


class Merged(NamedTuple):
    """The suspects of all sources, with one entry each."""

    source: Ints  # a place in the list of `Suspects`
    row: Ints  # its place there
    by_rule: Mask  # it was found by a rule, which no neighbour's error can explain
    nodes: Ints
    log_odds: Floats
    kinds: Ints
    repairs: Ints
    targets: Ints

    def only(self, chosen: Ints | Mask) -> "Merged":
        return Merged(*(each[chosen] for each in self))


def rank(evidence: Sequence[Evidence], study: Study, *, unshown: Sequence[Evidence] = ()) -> list[Finding]:
    """Return findings in the queue's order. Those of `unshown` only keep others off their nodes."""
    forest, sentences = study.forest, len(study.forest.sizes)
    flagged = max(FEWEST_FLAGGED, int(FLAGGED * sentences))
    pool = max(flagged, min(POOL, max(2 * sentences, 10 * FEWEST_FLAGGED)))
    by_rule = [of_findings(each.name, each.find(study)) for each in (*unshown, *evidence) if each.find]
    sources = by_rule + _from_models(evidence, study, pool)
    if not sources:
        return []
    merged = _one_for_each_node(_merged(sources, len(by_rule), forest.mother), forest.mother)

    is_published = np.array([each.source == PUBLISHED for each in sources])[merged.source]
    modelled = ~merged.by_rule & ~is_published
    listed = ~modelled | (np.cumsum(modelled) <= pool)
    reserve = _explained(merged, forest.mother)
    reserve |= modelled & ((np.cumsum(modelled & ~reserve) > flagged) | (merged.log_odds < LEAST_LOG_ODDS))
    listed &= (merged.source >= len(unshown)) & (study.with_reserve | ~reserve)
    merged, reserve = merged.only(listed), reserve[listed]

    family = mix(merged.kinds, study.features.label[merged.nodes], merged.repairs)
    shown = np.flatnonzero(~reserve)
    order = np.concatenate([shown[_spread(family[shown], merged.kinds[shown])], np.flatnonzero(reserve)])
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


def _merged(sources: Sequence[Suspects], rules: int, mother: Ints) -> Merged:
    """The first `rules` sources are rules. The result has the most suspicious first."""
    source = np.repeat(np.arange(len(sources)), [len(each.nodes) for each in sources])
    merged = Merged(
        source=source,
        row=places_in_groups(source),
        by_rule=source < rules,
        nodes=np.concatenate([each.nodes for each in sources]),
        log_odds=np.concatenate([each.log_odds for each in sources]),
        kinds=np.concatenate([each.kinds for each in sources]),
        repairs=np.concatenate([each.repairs for each in sources]),
        targets=np.concatenate([mother[each.nodes] if each.targets is None else each.targets for each in sources]),
    )
    return merged.only(np.argsort(-merged.log_odds, kind="stable"))


def _one_for_each_node(merged: Merged, mother: Ints) -> Merged:
    """Keep each node's strongest suspect, or else its mistyped label, which then has the strongest one's odds.

    No model can judge a label that means nothing, or the phrase around it. Its fix could drop text that is glued to it.
    """
    mistyped = merged.kinds == KINDS.index(Kind.MISTYPED_LABEL)
    strongest = np.unique(merged.nodes, return_index=True)[1]
    log_odds = merged.log_odds[strongest][np.unique(merged.nodes, return_inverse=True)[1]]
    kept = np.isin(np.arange(len(mistyped)), strongest) & ~np.isin(merged.nodes, merged.nodes[mistyped])
    kept &= merged.by_rule | ~np.isin(merged.nodes, mother[merged.nodes[mistyped]])
    merged = merged._replace(log_odds=log_odds).only(kept | mistyped)
    return merged.only(np.argsort(-merged.log_odds, kind="stable"))


def _explained(merged: Merged, mother: Ints) -> Mask:
    """An error makes its mother, daughters and sisters look odd too. Tell the suspects that stand by a stronger one."""
    explained, flagged, changed = np.zeros(len(merged.nodes), bool), set[int](), set[int]()
    likely_by_rule = merged.by_rule & (merged.log_odds > 0)
    order = np.argsort(~likely_by_rule, kind="stable")
    columns = (order, merged.by_rule[order], merged.nodes[order], mother[merged.nodes[order]], merged.targets[order])
    for suspect, by_rule, node, above, target in zip(*(each.tolist() for each in columns), strict=True):
        if not by_rule and (above in flagged or target in flagged or not changed.isdisjoint((node, above, target))):
            explained[suspect] = True
        else:
            flagged.add(node)
            changed.update((above, target))
    return explained


def _spread(family: Ints, kinds: Ints) -> Ints:
    """Return the order in which no family or kind floods the queue: past its share, a member waits for its turn."""
    turn = np.arange(len(family), dtype=float)
    for groups, share in ((family, FAMILY_SHARE), (kinds, KIND_SHARE)):
        turn = np.maximum(turn, (places_in_groups(groups) - FIRST_FREE) / share)
    return np.argsort(turn, kind="stable")
