"""Turn the odds of a question into suspects, each with a score and a way to describe it."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints, group, mix
from detection.findings import Finding, Flag, Kind
from detection.messages import Message
from detection.ranking.odds import Odds, odds
from detection.ranking.questions import Context, Question
from detection.ranking.reasons import LONGEST, TOGETHER, Reasons
from detection.treebank.features import codes

WORTH_SUGGESTING = 0.05


class Suspects(NamedTuple):
    """Scored nodes. Describing one costs far more than scoring it, so that waits until it is wanted."""

    kind: str
    nodes: Ints
    scores: Floats  # roughly the log odds of an error, plus a constant
    repairs: Ints  # equal for suspects that would be mended alike, in every scan
    describe: Callable[[int], Finding]


def weigh(question: Question, contexts: list[tuple[str, Context]], keep: int) -> Suspects:
    """Return the `keep` most suspicious decisions. Each context comes with the name of its detector."""
    feature = cache(lambda name: mix(question.features[name]()))
    keys = (
        mix(sum(feature(name) * np.uint64(2 * i + 1) for i, name in enumerate(c.features.split())))
        for _name, c in contexts
    )
    result = odds(question.outcome, keys)
    scores = _scores(question, result)
    best = np.argsort(-scores, kind="stable")[:keep]
    best = best[result.chances[best, 0] > 0]
    items, rivals, chances, scores = result.items[best], result.rivals[best], result.chances[best], scores[best]
    choice, found_counts, usual_counts, examples = _clearest(question, contexts, result, items, rivals[:, 0])
    reasons, names = Reasons(question.around), question.outcomes
    totals = np.bincount(question.around.label[question.around.real])

    def describe(i: int) -> Finding:
        item = int(items[i])
        node, found, usual = int(question.culprits[item]), names[question.outcome[item]], names[rivals[i, 0]]
        detector, context = contexts[choice[i]]
        if usual_counts[i] > found_counts[i]:
            reason = reasons.explain(
                question, context, item, (found, usual), (int(found_counts[i]), int(usual_counts[i]))
            )
        else:
            label = question.around.shown(node)
            times = int(totals[question.around.label[node]])
            values = {"fix": question.fix(found, usual).title, "found": label, "times": times}
            reason = Message(TOGETHER, values, {"times": ("pattern", f"{reasons.label_pattern(label)} < *")})
        likely = [rival for k, rival in enumerate(rivals[i].tolist()) if not k or chances[i, k] > WORTH_SUGGESTING]
        example = _example(question, int(examples[i])) if usual_counts[i] else ()
        flag = Flag(detector, question.rule(item, found, usual), example)
        kind = {"tag": Kind.TAG, "label": Kind.CATEGORY}.get(question.name, Kind.STRUCTURE)
        fixes = tuple(question.fix(found, names[r]) for r in likely)
        return Finding(node, round(float(scores[i]), 2), flag, reason, fixes, kind=kind)

    return Suspects(question.name, question.culprits[items], scores, codes(names)[rivals[:, 0]], describe)


def _example(question: Question, item: int) -> tuple[int, ...]:
    """Attachments and brackets show in the phrase around the node."""
    node = int(question.culprits[item])
    mother = int(question.forest.mother[node])
    return (node if question.name in ("tag", "label") or not question.forest.depth[mother] else mother,)


def _scores(question: Question, result: Odds) -> Floats:
    found, usual, chance = question.outcome[result.items], np.maximum(result.rivals[:, 0], 0), result.chances[:, 0]
    pair, example = group(mix(found, usual))
    surprise = np.log(chance + 0.01) - np.log(result.chosen + 1e-4) - np.log(1.005 - chance) / 2
    # A rival that the model seldom gets right is a weak witness.
    reliability = 2 * np.log(result.confidence[usual])
    # Two outcomes that the model mixes up all over the corpus are hard to tell apart, rather than wrong.
    doubt = chance * (1 - result.chosen)
    confusion = np.log1p(np.maximum(np.bincount(pair, doubt)[pair] - doubt, 0)) / 2
    # Leaving out a part of a label is a far easier slip than choosing a wrong one.
    names = [(question.outcomes[found[i]], question.outcomes[usual[i]]) for i in example]
    omission = np.array(
        [_parts(a) < _parts(b) and _parts(b) - _parts(a) != {question.around.tagset.head_mark} for a, b in names], bool
    )
    return surprise + reliability - confusion + 5 * omission[pair]


def _parts(label: str) -> set[str]:
    return set(re.split("[-_]", label))


def _clearest(question: Question, contexts: list[tuple[str, Context]], result: Odds, items: Ints, usual: Ints) -> Ints:
    """For each suspect, find the context with a reason whose counts speak most clearly for the usual outcome."""
    nodes = question.nodes[items]
    chosen, best = np.zeros((4, len(items)), np.int64), np.full(len(items), -1.0)
    for number, ((_detector, context), tally) in enumerate(zip(contexts, result.tallies, strict=True)):
        if context.reason:
            (count, example), own = tally.lookup(items, usual), tally.own(items) + 1
            clarity = (count > own) * (count - own) / (tally.others(items) + 3)
            if "text" in context.features:
                clarity[question.around.length[nodes] > LONGEST] = -1
            if "daughters" in context.features:
                clarity[question.forest.position[question.around.last_daughter[nodes]] >= LONGEST] = -1
            better = clarity > best
            chosen[:, better] = np.stack([np.full(len(items), number), own, count, example])[:, better]
            best[better] = clarity[better]
    return chosen
