"""Breaches of the tag set and of the form of a tree, which need no statistics to be seen."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from detection.arrays import Ints
from detection.findings import Finding, Fix, Flag, Study
from detection.messages import Message, _
from detection.ranking.questions import RELABEL
from detection.ranking.queue import Evidence
from detection.ranking.reasons import Reasons, category_pattern
from detection.ranking.weighing import Suspects
from detection.treebank.edits import Edit
from detection.treebank.features import NodeFeatures, codes
from detection.treebank.labels import INDEX, Label, category, without_index
from detection.treebank.search.pattern import quoted
from detection.treebank.tagset import Tagset

UNKNOWN = _("{found} is not in the tag set and occurs {times}; the nearest legal label, {usual}, occurs {usual_times}.")
ON_WORD = _("{found} is a phrase label, but stands on a word {times}.")
ON_PHRASE = _("{found} is a word tag, but stands on a phrase {times}.")
HEAD = _("{found} is not a usual head of {mother}, and heads it only {times}.")
TRACE = _("The trace {found} has an index that no other node of the sentence has.")


def suspects(study: Study, around: NodeFeatures) -> Suspects:
    findings = [*_labels(around), *_heads(around), *_traces(around)]
    nodes, scores = np.array([each.node for each in findings], int), np.array([each.score for each in findings])
    return Suspects("form", nodes, scores, codes([each.reason.template for each in findings]), findings.__getitem__)


def _each(nodes: Ints, score: float, flag: Flag, reason: Message, fixes: tuple[Fix, ...] = ()) -> Iterator[Finding]:
    """A breach that is made again and again may be a convention that the tag set's file lacks."""
    score = round(score - 2 * math.log(len(nodes)), 2)
    return (Finding(node, score, flag, reason, fixes) for node in nodes.tolist())


def _labels(around: NodeFeatures) -> Iterator[Finding]:
    forest, tagset, reasons = around.forest, around.tagset, Reasons(around)
    masks = {True: around.real & forest.is_word, False: around.real & forest.is_phrase}
    counts = {on_word: np.bincount(around.label[mask], minlength=len(around.labels)) for on_word, mask in masks.items()}
    for on_word, count in counts.items():
        fits, shape = (tagset.is_word_tag, "<: (* !< *)") if on_word else (tagset.is_phrase_label, "< (* < *)")
        used = {around.labels[i]: int(count[i]) for i in np.flatnonzero(count)}
        sound = {label: n for label, n in used.items() if tagset.allows(label) and fits(Label.parse(label).category)}
        legal = dict.fromkeys(tagset.words if on_word else tagset.phrases, 0) | sound
        for label in sorted(used.keys() - sound.keys()):
            if not label[0].isalnum() or not legal:
                continue
            nodes = np.flatnonzero(masks[on_word] & (around.label == around.labels.index(label)))
            values: dict[str, str | float] = {"found": label, "times": len(nodes)}
            links = {"times": ("pattern", f"{reasons.label_pattern(label)} {shape}")}
            nearest = _nearest(label, legal)
            fixes = tuple(Fix(Message(RELABEL, {"found": label, "usual": n}), Edit("relabel", text=n)) for n in nearest)
            example: tuple[int, ...] = ()
            if tagset.allows(label):
                reason = Message(ON_WORD if on_word else ON_PHRASE, values, links)
            else:
                values |= {"usual": nearest[0], "usual_times": legal[nearest[0]]}
                if legal[nearest[0]]:
                    links["usual_times"] = ("pattern", f"{reasons.label_pattern(nearest[0])} {shape}")
                    example = (int(np.argmax(masks[on_word] & (around.label == around.labels.index(nearest[0])))),)
                reason = Message(UNKNOWN, values, links)
            flag = Flag("form", f"{label} ⇒ {nearest[0]}", example)
            findings = _each(nodes, 18 if tagset.allows(label) else 22, flag, reason, fixes)
            yield from _with_usual_tags(around, list(findings), sound, nearest[0]) if on_word else findings


def _with_usual_tags(
    around: NodeFeatures, findings: list[Finding], sound: dict[str, int], nearest: str
) -> Iterator[Finding]:
    """Where a word mostly has a tag of another category than the nearest label's, suggest that tag first."""
    words = around.word[[finding.node for finding in findings]]
    peers = np.flatnonzero(np.isin(around.word, words))
    tags: dict[int, Counter[str]] = defaultdict(Counter)
    for word, label in zip(around.word[peers].tolist(), around.label[peers].tolist(), strict=True):
        tags[word][around.labels[label]] += around.labels[label] in sound
    for finding, word in zip(findings, words.tolist(), strict=True):
        if (mark := around.words[word]) in around.tagset.words and not mark.isalnum():  # punctuation is its own tag
            tags[word][mark] = 2 * tags[word].total() + 2
        ((tag, count),) = tags[word].most_common(1)
        if count > max(1, tags[word].total() / 2) and category(tag) != category(nearest):
            fix = Fix(Message(RELABEL, {"found": around.shown(finding.node), "usual": tag}), Edit("relabel", text=tag))
            finding = finding._replace(fixes=(fix, *finding.fixes[:2]))
        yield finding


def _nearest(label: str, legal: dict[str, int]) -> list[str]:
    """Slips of case and of hyphens cost little, and among equally near labels the commoner wins."""
    from rapidfuzz.distance import OSA

    def bare(text: str) -> str:
        return text.replace("-", "").lower()

    cost = {
        each: OSA.distance(bare(label), bare(each)) + OSA.distance(label, each) / 4 - math.log1p(n) / 16
        for each, n in legal.items()
    }
    ranked = sorted(cost, key=cost.__getitem__)[:3]
    return [each for each in ranked if cost[each] < cost[ranked[0]] + 0.7]


def _heads(around: NodeFeatures) -> Iterator[Finding]:
    forest, tagset = around.forest, around.tagset
    heads = np.flatnonzero(around.is_head & forest.is_word)
    mothers = around.category[forest.mother[heads]]
    for mother, label in sorted(set(zip(mothers.tolist(), around.label[heads].tolist(), strict=True))):
        phrase, found = forest.categories[mother], around.labels[label]
        nodes = heads[(mothers == mother) & (around.label[heads] == label)]
        tag, usual = Label.parse(found).category, tagset.heads.get(phrase, [])
        if usual and not _heads_it(tagset, tag, phrase) and len(nodes) <= max(2, (mothers == mother).sum() / 300):
            links = {"times": ("pattern", f"{quoted(found)} > {category_pattern(phrase)}")}
            reason = Message(HEAD, {"found": found, "mother": phrase, "times": len(nodes)}, links)
            others = [other for other in tagset.heads if _heads_it(tagset, tag, other)][:3]
            fixes = tuple(
                Fix(Message(RELABEL, {"found": phrase, "usual": other}), Edit("category", text=other))
                for other in others
            )
            # The score is low, so that the statistics decide between the tag and the label wherever they can.
            yield from _each(forest.mother[nodes], 3, Flag("form", f"{phrase} → … {found} …"), reason, fixes)


def _heads_it(tagset: Tagset, tag: str, phrase: str) -> bool:
    return any(tag == head or tag in tagset.merged.get(head, []) for head in tagset.heads[phrase])


def _traces(around: NodeFeatures) -> Iterator[Finding]:
    forest = around.forest
    bearers: dict[tuple[int, str], list[int]] = defaultdict(list)
    traces = [word[:1] == "*" and bool(INDEX.search(word)) for word in forest.words]
    for texts, of_node, indexed in [
        (forest.labels, forest.label, list(map(INDEX.search, forest.labels))),
        (forest.words, forest.word, traces),
    ]:
        nodes = np.flatnonzero(np.array(indexed, bool)[of_node])
        for node, sentence, text in zip(
            nodes.tolist(), forest.sentence[nodes].tolist(), of_node[nodes].tolist(), strict=True
        ):
            for index in re.findall(r"[-=](\d+)(?=[-=\d]*$)", texts[text]):
                bearers[sentence, index].append(node)
    orphans: dict[str, list[int]] = defaultdict(list)
    for node, *partners in bearers.values():
        if not partners and traces[forest.word[node]]:
            orphans[without_index(forest.words[forest.word[node]])].append(node)
    for trace, lonely in orphans.items():
        yield from _each(np.array(lonely), 12, Flag("form", f"{trace}-n ↛"), Message(TRACE, {"found": trace}))


EVIDENCE = Evidence("form", _("Tag set and form"), suspects=suspects)
