"""A bare `*` or `0` that has no word tag, in a corpus that writes no markers or empty elements so."""

import numpy as np

from detection.chances import slip_chance
from detection.findings import Finding, Flag, Kind, Study
from detection.messages import Message, _
from detection.treebank.typos.usage import CERTAIN, FEWEST_REGULAR, SLIP_RARITY, Level, Usage

STRAY = _("{found} is no word tag, and the corpus does not write “{text}” for an empty element.")
BARE_MARKERS = ("*", "0")


def stray_markers(study: Study) -> list[Finding]:
    """Such a leaf may be a word that has lost its tag. A small corpus may just not have needed the marker again."""
    features, usage, sentences = study.features, study.typos.reader.usage, len(study.forest.sizes)
    findings = []
    for text in BARE_MARKERS:
        nodes = _untagged(usage, text)
        if len(nodes) >= FEWEST_REGULAR or len(nodes) * SLIP_RARITY > sentences:
            continue
        for node in nodes:
            if study.forest.is_word[node] and node not in study.mistyped:
                found, chance = features.shown(node), round(min(slip_chance(len(nodes), sentences), CERTAIN), 3)
                reason = Message(STRAY, {"found": found, "text": text})
                findings.append(Finding(node, chance, Flag("form", f"{found} ⇒ ?"), reason, kind=Kind.MISTYPED_LABEL))
    return findings


def _untagged(usage: Usage, text: str) -> list[int]:
    """Return the leaves with this text whose label is surely no word tag."""
    features = usage.features
    is_text = np.array([word == text for word in features.words], bool)
    leaves = []
    for label, nodes in usage.nodes[Level.EMPTY].items():
        if not usage.is_legal(label, Level.WORD) and (usage.has_tagset or usage.is_legal(label, Level.PHRASE)):
            leaves += nodes[is_text[features.word[nodes]] & features.real[nodes]].tolist()
    return leaves
