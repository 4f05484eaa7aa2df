"""Find the tags or labels that the rest of the corpus speaks against, and say why."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, group, mix
from detection.chances import calibrated
from detection.findings import Finding, Flag
from detection.ranking.alternatives import admissible
from detection.ranking.context_counts import ContextCounts
from detection.ranking.prediction import predict
from detection.ranking.questions import Question
from detection.ranking.reasons import Comparison, Reasons
from detection.ranking.slips import slip_scores
from detection.ranking.suspects import KINDS, Context, Suspects
from detection.treebank.features import codes

WORTH_SUGGESTING = 0.05  # the least probability of a second or third suggestion


class Clearest(NamedTuple):
    """For each suspect, the context whose counts speak most clearly for the usual label."""

    context: Ints
    times: Ints  # of the label found, the suspect included
    usual_times: Ints
    example: Ints  # a decision that chose the usual label there


def suspects(question: Question, contexts: Sequence[tuple[str, Context]], most: int) -> Suspects:
    """Return the `most` suspicious decisions. Each context comes with the name of its detector."""
    of, names = question.of, question.of.labels
    chosen = of.label[question.nodes]
    counts = [ContextCounts(hashes, chosen) for hashes in _hashed(question, [each for _name, each in contexts])]
    prediction = admissible(predict(chosen, counts), question)
    found, usual = chosen[prediction.decisions], prediction.alternatives[:, 0]
    scores = slip_scores(names, chosen, found, usual, prediction.of_found, prediction.of_alternatives[:, 0])
    best = np.argsort(-scores, kind="stable")[:most]
    decisions, _of_found, alternatives, of_alternatives = (each[best] for each in prediction)
    nodes, usual = question.nodes[decisions], usual[best]
    reasons = Reasons(question)
    clearest = _clearest(reasons, [context for _name, context in contexts], counts, decisions, usual)

    def describe(suspect: int) -> Finding:
        node, name = int(nodes[suspect]), names[usual[suspect]]
        context, times, usual_times, example = (int(each[suspect]) for each in clearest)
        detector, shown = contexts[context]
        reason = reasons.explain(shown, node, Comparison(name, times, usual_times))
        examples = (int(question.nodes[example]),) if usual_times else ()
        further = alternatives[suspect, 1:][of_alternatives[suspect, 1:] > WORTH_SUGGESTING]
        fixes = tuple(question.fix(of.shown(node), names[each]) for each in dict.fromkeys((usual[suspect], *further)))
        return Finding(node, 0, Flag(detector, question.rule(node, name), examples), reason, fixes)

    pair, example = group(mix(found[best], usual))
    kinds = np.array([KINDS.index(question.kind(of.shown(nodes[each]), names[usual[each]])) for each in example], int)
    log_odds = calibrated(scores[best], of.forest.sentence[nodes], len(of.forest.sizes), share=question.share)
    return Suspects(question.name, nodes, log_odds, kinds[pair], codes(names)[usual], describe)


def _hashed(question: Question, contexts: Sequence[Context]) -> Iterator[Ints]:
    """Yield each context as one hash a decision."""
    feature = cache(lambda name: mix(question.features[name]()))
    for context in contexts:
        # An odd factor for each place keeps two features with equal values apart, and is quicker than mixing each in.
        yield mix(sum(feature(name) * np.uint64(2 * place + 1) for place, name in enumerate(context.features.split())))


def _clearest(
    reasons: Reasons, contexts: Sequence[Context], counts: Sequence[ContextCounts], decisions: Ints, usual: Ints
) -> Clearest:
    clearest, best = Clearest(*np.zeros((4, len(decisions)), np.int64)), np.full(len(decisions), -1.0)
    for number, (context, counted) in enumerate(zip(contexts, counts, strict=True)):
        if context.reason:
            seen, times = counted.seen(decisions, usual), counted.agreeing(decisions) + 1
            lead = np.maximum(seen.times - times, 0) / (counted.others(decisions) + 3)
            better = (lead > best) & reasons.can_word(context, decisions)
            best[better] = lead[better]
            clearest.context[better] = number
            clearest.times[better] = times[better]
            clearest.usual_times[better] = seen.times[better]
            clearest.example[better] = seen.example[better]
    return clearest
