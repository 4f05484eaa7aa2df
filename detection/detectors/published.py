"""The detectors of Nguyen, Nguyen, Dang and Nguyen, after Dickinson (2008). A low score is suspicious."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints, Mask, group, intern, mix, places_in_runs
from detection.findings import Detector, Finding, Flag, Kind, Study
from detection.messages import Message, _
from detection.ranking.queue import LEAST_LOG_ODDS
from detection.ranking.suspects import KINDS, PUBLISHED, Evidence, Suspects
from detection.treebank.forest import NONE
from detection.treebank.rules import EDGE, Classes

METHODS = ("ec", "wds", "bgs")
TIGHT = {"ec": 1, "wds": 5, "bgs": 1}  # the limits of the Markovized sets
WIDE = {"ec": 2, "wds": 10, "bgs": 2}  # the plain sets go up to these too
SETS = {  # Markovized or not -> the paper's error sets -> the highest scores that put a rule in them
    markovized: {f"{m}{each[m]}": {m: each[m]} for m in METHODS for each in levels} | {"combined": levels[-1]}
    for markovized, levels in ((False, (TIGHT, WIDE)), (True, (TIGHT,)))
}

SIMILAR = _("{rule} occurs {times}{under}, while the similar {usual} occurs {usual_times}.")
ALONE = _("{rule} occurs {times}{under}, among {total} {mother} phrases, and no similar rule is commoner.")
SCARCE = _("{mother} itself occurs only {total_times}{under}, whatever its daughters.")
ELSEWHERE = _("{rule} occurs {times}{under}, but {usual_times} under {usual}.")
BEGINS = _("{mother} begins with {right} only {times}{under}, out of {total}.")
ENDS = _("{mother} ends with {left} only {times}{under}, out of {total}.")
ADJOINS = _("{mother} has {left} straight before {right} only {times}{under}, out of {total}.")


class Bigrams(NamedTuple):
    seen: Ints  # rule -> how often its rarest pair of neighbours occurs under that mother
    place: Ints  # rule -> the number of daughters before that pair's second half


class Scores:
    """EC, WDS and BGS of every class, worked out on the daughters of all classes laid end to end."""

    def __init__(self, classes: Classes) -> None:
        self.classes, self.count, self.mother = classes, classes.count, classes.mother
        self._daughter = np.append(EDGE, classes.daughters)
        self._lengths = np.diff(np.flatnonzero(self._daughter == EDGE))
        self._begin = np.cumsum(self._lengths) - self._lengths
        self._rule = np.repeat(np.arange(len(self.count)), self._lengths)
        self._place = places_in_runs(self._lengths)

    def __getitem__(self, method: str) -> Floats:
        return self.count if method == "ec" else self.wds if method == "wds" else self.bigrams.seen

    def _per_rule(self, reduce: np.ufunc, values: Ints) -> Ints:
        return reduce.reduceat(values, self._begin) if len(values) else values

    @cached_property
    def _shortened(self) -> tuple[Ints, Ints, Ints]:
        """Number each rule, and each rule less one daughter, so that equal rules get equal numbers."""
        daughter = self._daughter[1:]
        here, shifted = mix(self._place, daughter), mix(self._place - 1, daughter)
        before, through = np.cumsum(here) - here, np.cumsum(shifted)
        last = (self._begin + self._lengths - 1)[self._rule]
        less_one = before - before[self._begin][self._rule] + through[last] - through
        real = daughter != EDGE
        whole, rule = mix(self.mother, self._per_rule(np.add, here)), self._rule[real]
        number = group(np.concatenate([whole, mix(self.mother[rule], less_one[real])]))[0]
        return number[: len(whole)], rule, number[len(whole) :]

    @cached_property
    def wds(self) -> Floats:
        whole, rule, shorter = self._shortened  # neighbours differ, so no two deletions give the same rule
        size = len(whole) + len(shorter)
        longer_ones = np.bincount(shorter, self.count[rule], size)[whole]
        shorter_ones = np.bincount(rule, np.bincount(whole, self.count, size)[shorter], len(whole))
        return self.count + (longer_ones + shorter_ones) / 2

    @cached_property
    def bigrams(self) -> Bigrams:
        pair = group(mix(self.mother[self._rule], self._daughter[:-1], self._daughter[1:]))[0]
        once_a_rule = group(mix(self._rule, pair))[1]
        counts = np.bincount(pair[once_a_rule], self.count[self._rule[once_a_rule]]).astype(np.int64)[pair]
        rarest = self._per_rule(np.minimum, counts << 16 | self._place)
        return Bigrams(rarest >> 16, rarest & 0xFFFF)

    @cached_property
    def similar(self) -> Ints:
        """Rule -> the commonest rule of its mother with a daughter more, less or changed; perhaps itself."""
        whole, rule, shorter = self._shortened
        owner = np.concatenate([np.arange(len(whole)), rule])
        return self._commonest(owner, np.concatenate([whole, shorter]))

    @cached_property
    def elsewhere(self) -> Ints:
        """Rule -> its commonest form under any parent."""
        plain = group(mix(self._bare, self._per_rule(np.add, mix(self._place, self._daughter[1:]))))[0]
        return self._commonest(np.arange(len(plain)), plain)

    @cached_property
    def typical(self) -> Ints:
        """Mother -> the commonest rule of its category under any parent."""
        typical = np.zeros(len(self.classes.mothers), np.int64)
        typical[self.mother] = self._commonest(np.arange(len(self.count)), self._bare)
        return typical

    @cached_property
    def _bare(self) -> Ints:
        return intern(mother.partition("^")[0] for mother in self.classes.mothers)[1][self.mother]

    def _commonest(self, rule: Ints, family: Ints) -> Ints:
        """Given memberships of rules in families, find each rule's commonest relative."""
        of_family, of_rule = np.zeros(len(family), np.int64), np.zeros(len(self.count), np.int64)
        np.maximum.at(of_family, family, self.count[rule] << 32 | rule)
        np.maximum.at(of_rule, rule, of_family[family])
        return of_rule & 0xFFFFFFFF

    def combined(self, markovized: bool) -> Mask:
        limits = SETS[markovized]["combined"]
        return np.any([self[method] <= limit for method, limit in limits.items()], axis=0)


def find(method: str, study: Study, skip: Sequence[int] = ()) -> list[Finding]:
    classes = study.classes(study.markov)
    scores = Scores(classes)
    if method in METHODS:
        score = scores[method]
        flagged = score <= (TIGHT[method] if study.max_score is None else study.max_score)
    else:
        score = scores["ec"] + scores["wds"] / 5 + scores["bgs"]
        flagged = scores.combined(study.markov > 0)
    nodes = np.setdiff1d(np.flatnonzero(np.append(flagged, False)[classes.of_node]), skip, assume_unique=True)
    rule = classes.of_node[nodes]
    order = np.lexsort((mix(rule), score[rule]))  # ties say nothing, so file order must not break them
    described = _describe(method, scores, np.unique(rule), _examples(classes))
    rounded = score.round(2).tolist()
    ranked = zip(nodes[order].tolist(), rule[order].tolist(), strict=True)
    return [Finding(node, rounded[i], *described[i], kind=Kind.STRUCTURE) for node, i in ranked]


def _examples(classes: Classes) -> list[tuple[int, ...]]:
    """Return the first and the last occurrence of each class."""
    nodes = np.flatnonzero(classes.of_node != NONE)
    first, last = np.zeros((2, len(classes.count)), np.int64)
    first[classes.of_node[nodes[::-1]]] = nodes[::-1]
    last[classes.of_node[nodes]] = nodes
    return list(zip(first.tolist(), last.tolist(), strict=True))


def _describe(
    method: str, scores: Scores, flagged: Ints, examples: list[tuple[int, ...]]
) -> dict[int, tuple[Flag, Message]]:
    classes, count = scores.classes, scores.count.tolist()
    names, sides, mother_of = classes.names, classes.sides, classes.mother.tolist()
    lineages = [mother.partition("^")[::2] for mother in classes.mothers]
    total = np.bincount(scores.mother, scores.count).astype(int).tolist()
    columns = (np.arange(len(count)), scores.similar, scores.elsewhere, *scores.bigrams)
    typical = scores.typical.tolist()
    described = {}
    for i, usual, elsewhere, pairs, place in zip(*(column[flagged].tolist() for column in columns), strict=True):
        mother, under = lineages[mother_of[i]]
        values: dict[str, str | float] = {"rule": f"{mother} → {sides[i]}", "times": count[i], "under": under}
        links = {"times": ("rule", names[i])}
        if method != "bgs" and count[elsewhere] > max(3 * count[i], count[usual] / 4):
            template, usual = ELSEWHERE, elsewhere
            values["usual"] = lineages[mother_of[usual]][1]
        elif method != "bgs" and count[usual] > count[i]:
            template = SIMILAR
            values["usual"] = f"{mother} → {sides[usual]}"
        elif total[mother_of[i]] <= WIDE["ec"]:
            template, links = SCARCE, {"total_times": ("rule", f"{classes.mothers[mother_of[i]]} → …")}
            values = {"mother": mother, "under": under, "total_times": total[mother_of[i]]}
        else:
            template, lineage = ALONE, classes.mothers[mother_of[i]]
            values |= {"mother": mother, "total": total[mother_of[i]]}
            links["total"] = ("rule", f"{lineage} → …")
            if sides[i] != "∅" and (method == "bgs" or (method == "published" and pairs <= WIDE["bgs"])):
                left, right = ("", *sides[i].split(), "")[place : place + 2]
                template = ADJOINS if left and right else ENDS if left else BEGINS
                values |= {"left": left, "right": right, "times": pairs}
                links["times"] = ("rule", f"{lineage} → {left and '… ' + left} {right and right + ' …'}")
        if "usual" in values:
            values["usual_times"], links["usual_times"] = count[usual], ("rule", names[usual])
        if count[usual] <= count[i]:
            usual = typical[mother_of[i]]
        flag = Flag(method, names[i], examples[usual] if count[usual] > count[i] else ())
        described[i] = flag, Message(template, values, links)
    return described


DETECTORS = [
    Detector("published", _("The published method: EC, WDS and BGS combined"), partial(find, "published")),
    Detector("ec", _("Rare rules (EC)"), partial(find, "ec")),
    Detector("wds", _("Rules unlike any common rule (WDS)"), partial(find, "wds")),
    Detector("bgs", _("Rare neighbours among daughters (BGS)"), partial(find, "bgs")),
]


def suspects(study: Study) -> list[Suspects]:
    """Rarity alone is weak evidence, so in the one queue the combined set comes last, in its own order."""
    findings = find("published", study)
    nodes = np.array([each.node for each in findings], int)
    log_odds = LEAST_LOG_ODDS - np.log1p([each.score for each in findings])
    kinds, repairs = np.full(len(nodes), KINDS.index(Kind.STRUCTURE)), np.zeros(len(nodes), np.uint32)
    return [Suspects(PUBLISHED, nodes, log_odds, kinds, repairs, findings.__getitem__)]


EVIDENCE = Evidence(PUBLISHED, DETECTORS[0].title, suspects=suspects)
