"""One error shows in many ways. Choose the suspect that stands for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints, Mask, places_in_groups
from detection.findings import Kind
from detection.ranking.suspects import KINDS, Suspects
from detection.treebank.forest import NONE

TYPOS = [KINDS.index(Kind.MISTYPED_LABEL), KINDS.index(Kind.WORD)]  # no error in a neighbour explains these
CONVINCING = -2.5  # the log odds above which a typo or a repair of structure explains stronger suspects near it


class Merged(NamedTuple):
    """The suspects of all sources, with one entry each. The last five fields are as in `Suspects`."""

    source: Ints  # a place in the list of `Suspects`
    row: Ints  # its place there
    by_rule: Mask  # it was found by a rule, and not by a model
    nodes: Ints
    log_odds: Floats
    kinds: Ints
    repairs: Ints
    targets: Ints  # NONE unless it is a repair of structure

    def only(self, chosen: Ints | Mask) -> Merged:
        return Merged(*(each[chosen] for each in self))

    def strongest_first(self) -> Merged:
        return self.only(np.argsort(-self.log_odds, kind="stable"))


def merge(sources: Sequence[Suspects], rules: int, mother: Ints) -> Merged:
    """Return one suspect for each node, the most suspicious first. The first `rules` sources are rules."""
    source = np.repeat(np.arange(len(sources)), [len(each.nodes) for each in sources])
    targets = [np.full(len(each.nodes), NONE) if each.targets is None else each.targets for each in sources]
    merged = Merged(
        source=source,
        row=places_in_groups(source),
        by_rule=source < rules,
        nodes=np.concatenate([each.nodes for each in sources]),
        log_odds=np.concatenate([each.log_odds for each in sources]),
        kinds=np.concatenate([each.kinds for each in sources]),
        repairs=np.concatenate([each.repairs for each in sources]),
        targets=np.concatenate(targets),
    )
    return _one_for_each_node(_corroborated(merged, mother), mother).strongest_first()


def _corroborated(merged: Merged, mother: Ints) -> Merged:
    """A rule about heads sees that a phrase is amiss, and guesses why. A repair of that phrase gains its odds."""
    guesses = merged.only(merged.by_rule & ~np.isin(merged.kinds, TYPOS))
    rule_odds = np.full(len(mother), -np.inf)
    for nodes in (guesses.nodes, mother[guesses.nodes]):
        np.maximum.at(rule_odds, nodes, guesses.log_odds)
    is_convincing = (merged.targets != NONE) & (merged.log_odds > CONVINCING)
    gained = np.where(is_convincing, np.maximum(rule_odds[mother[merged.nodes]], rule_odds[merged.targets]), -np.inf)
    return merged._replace(log_odds=np.logaddexp(merged.log_odds, gained))


def _one_for_each_node(merged: Merged, mother: Ints) -> Merged:
    """Keep each node's mistyped label, or else its damaged word, or else its strongest suspect, at the best odds.

    No model can judge a label that means nothing, or its mother and daughters. Its fix could drop glued text.
    """
    is_mistyped, is_word = (merged.kinds == kind for kind in TYPOS)
    merged = merged.only(np.lexsort((-merged.log_odds, ~is_word, ~is_mistyped, merged.nodes)))
    firsts = np.unique(merged.nodes, return_index=True)[1]
    merged = merged.only(firsts)._replace(log_odds=np.maximum.reduceat(merged.log_odds, firsts))
    mistyped = merged.nodes[merged.kinds == KINDS.index(Kind.MISTYPED_LABEL)]
    is_beside = np.isin(merged.nodes, mother[mistyped]) | np.isin(mother[merged.nodes], mistyped)
    return merged.only(merged.by_rule | ~is_beside)


def explained(merged: Merged, mother: Ints) -> Mask:
    """An error makes its mother, daughters and sisters look odd too. Tell the suspects that stand by a stronger one."""
    is_explained, flagged, changed = np.zeros(len(merged.nodes), bool), set[int](), set[int]()
    is_typo, mothers = np.isin(merged.kinds, TYPOS), mother[merged.nodes]
    targets = np.where(merged.targets == NONE, mothers, merged.targets)
    order = np.argsort(~(is_typo & (merged.log_odds > CONVINCING)), kind="stable")
    rows = np.column_stack([order, is_typo[order], merged.nodes[order], mothers[order], targets[order]])
    for suspect, typo, node, above, target in rows.tolist():
        if not typo and (above in flagged or target in flagged or not changed.isdisjoint((node, above, target))):
            is_explained[suspect] = True
        else:
            flagged.add(node)
            changed.update((above, target))
    return is_explained
