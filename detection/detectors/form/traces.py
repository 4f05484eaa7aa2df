"""Traces whose co-index no other node of the sentence has."""

from collections import Counter, defaultdict

from detection.chances import slip_chance
from detection.findings import Finding, Flag, Kind
from detection.messages import Message, _
from detection.treebank.features import NodeFeatures
from detection.treebank.traces import find_traces
from detection.treebank.typos.usage import CERTAIN, is_regular

TRACE = _("The trace {found} has an index that no other node of the sentence has.")
RARITY = 4  # lonely traces are a convention unless those with a partner are this many times commoner


def lonely_traces(features: NodeFeatures, mistyped: list[int]) -> list[Finding]:
    """The chance of each follows from how regularly traces of its type have a partner."""
    partnered: Counter[str] = Counter()
    lonely: dict[str, set[int]] = defaultdict(set)
    for node, name, has_partner in find_traces(features.forest, mistyped):
        if has_partner:
            partnered[name] += 1
        else:
            lonely[name].add(node)

    findings = []
    for name, nodes in lonely.items():
        if not is_regular(len(nodes), partnered[name], RARITY):
            chance = round(min(slip_chance(len(nodes), partnered[name] + 1), CERTAIN), 3)
            flag, reason = Flag("form", f"{name}-n ↛"), Message(TRACE, {"found": name})
            findings += [Finding(node, chance, flag, reason, kind=Kind.STRUCTURE) for node in nodes]
    return findings
