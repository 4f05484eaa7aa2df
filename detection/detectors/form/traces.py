"""Traces whose co-index no other node of the sentence has."""

import re
from collections import Counter, defaultdict

import numpy as np

from detection.arrays import Ints
from detection.detectors.form.usage import CERTAIN, is_regular
from detection.findings import Finding, Flag, Kind
from detection.messages import Message, _
from detection.ranking.chances import slip_chance
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import Forest
from detection.treebank.labels import INDEX, without_index

TRACE = _("The trace {found} has an index that no other node of the sentence has.")
RARITY = 4  # lonely traces are a convention unless those with a partner are this many times commoner


def lonely_traces(features: NodeFeatures, mistyped: list[int]) -> list[Finding]:
    """The chance of each follows from how regularly traces of its type have a partner."""
    forest = features.forest
    traces = _indices(forest, [word if word[:1] == "*" else "" for word in forest.words], forest.word)
    bearers = Counter(key for _node, key in (*traces, *_indices(forest, forest.labels, forest.label)))
    for node in mistyped:  # the partner may be `NP-SBJ1`
        bearers.update((int(forest.sentence[node]), number) for number in _numbers(features.shown(node)))

    partnered: Counter[str] = Counter()
    lonely: dict[str, set[int]] = defaultdict(set)
    for node, key in traces:
        name = without_index(forest.words[forest.word[node]])
        if bearers[key] > 1:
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


def _indices(forest: Forest, texts: list[str], text_of_node: Ints) -> list[tuple[int, tuple[int, int]]]:
    """Return each node whose text has a co-index, with its sentence and that index."""
    indices = [_numbers(match[0]) if (match := INDEX.search(text)) else [] for text in texts]
    nodes = np.flatnonzero(np.array(list(map(bool, indices)))[text_of_node])
    rows = zip(nodes.tolist(), forest.sentence[nodes].tolist(), text_of_node[nodes].tolist(), strict=True)
    return [(node, (sentence, number)) for node, sentence, text in rows for number in indices[text]]


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text)]
