"""Follow flagged nodes through corrections, and say which of them were mended."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from detection.detectors.published import METHODS, WIDE
from detection.treebank.alignment import Reach
from detection.treebank.difference import Difference
from detection.treebank.forest import NONE, NodeKey
from detection.treebank.rules import Classes, rule_classes
from detection.treebank.tagset import Tagset
from vtbreview import bulk
from vtbreview.corpora.models import Corpus
from vtbreview.corrections import history
from vtbreview.corrections.comparing import read_pairs
from vtbreview.corrections.models import Revision
from vtbreview.scans.mending import Comparison, thresholds
from vtbreview.scans.models import Occurrence, Repair
from vtbreview.scans.rules import rule_counts

BATCH = 1000  # sentences that are compared at a time, which bounds the memory
RARE = WIDE["ec"]  # a rule that occurs no more often than this is suspicious

Pair = tuple[str, str]  # an earlier and a later text of one sentence


class Comparisons:
    """Pairs of versions of sentences, read together."""

    def __init__(self, pairs: Collection[Pair]) -> None:
        self._number = {pair: 2 * i for i, pair in enumerate(pairs)}
        self._forest = read_pairs(tuple(pairs))
        self._differences = {pair: Difference(self._forest, i, i + 1) for pair, i in self._number.items()}
        self._classes: Classes | None = None
        self._tagset: Tagset | None = None  # that the classes were made with
        self.of = {pair: Comparison(difference) for pair, difference in self._differences.items()}

    def rule_now(self, pair: Pair, key: NodeKey, tagset: Tagset) -> str | None:
        """Return the plain rule of a node of the later version, unless it is a word."""
        if not self._classes or tagset != self._tagset:
            self._classes, self._tagset = rule_classes(self._forest, tagset, 0), tagset
        node = self._forest.first[self._number[pair] + 1] + list(self._differences[pair].new_nodes).index(key)
        rule = self._classes.of_node[node]
        return None if rule == NONE else self._classes.names[rule]


@lru_cache(maxsize=1)
def _compared(pairs: frozenset[Pair]) -> Comparisons:
    """A save compares its two trees to see whose business it is, and again to follow the nodes."""
    return Comparisons(pairs)


def follow(corpus: Corpus, occurrences: Sequence[Occurrence], mended_on_purpose: Collection[int]) -> None:
    """Compare each node as it was found with its sentence as it stands, and store what has become of it.

    Their sentences have been revised. `mended_on_purpose` names those for which a correction in force was saved.
    """
    histories = _histories(occurrences)
    pairs = {each.pk: _then_and_now(each, histories) for each in occurrences}
    comparisons, unmade, rows = _compared(frozenset(pairs.values())), _unmade(occurrences, histories), []
    for each in occurrences:
        key, changed, repair = _tracked(corpus, each, comparisons, pairs[each.pk], each.pk in mended_on_purpose)
        moved_to = None if key == each.key else bulk.as_json(key or [])
        rows.append((moved_to, changed, (Repair.UNMADE if each.pk in unmade else repair).value, each.pk))
    bulk.update(Occurrence, ("moved_to", "changed", "repair"), rows)


def texts_as_found(occurrences: Sequence[Occurrence]) -> dict[int, str]:
    """For the occurrences whose sentences have been revised since they were found, return the text of that time."""
    revised = [each for each in occurrences if each.version != each.sentence.version]
    histories = _histories(revised) if revised else {}
    return {each.pk: _then_and_now(each, histories)[0] for each in revised}


def _histories(occurrences: Sequence[Occurrence]) -> dict[int, list[history.Step]]:
    return Revision.objects.filter(sentence__in={each.sentence_id for each in occurrences}).histories()


def _then_and_now(occurrence: Occurrence, histories: Mapping[int, Sequence[history.Step]]) -> Pair:
    steps = histories[occurrence.sentence_id]
    return steps[occurrence.version - 1].after if occurrence.version else steps[0].before, steps[-1].after


def _tracked(
    corpus: Corpus, occurrence: Occurrence, comparisons: Comparisons, pair: Pair, on_purpose: bool
) -> tuple[NodeKey | None, bool, Repair]:
    """Return a node's key now, whether it or its rule has changed, and what repair that is."""
    if occurrence.sample_id:  # it stands for the whole tree
        changed = pair[0] != pair[1]
        return occurrence.key, changed, Repair.NODE if changed else Repair.NONE
    reach, key = comparisons.of[pair].fate(occurrence.key, occurrence.current.kind)
    needed, repair = thresholds(occurrence.current), Repair.NONE
    if reach >= (needed.mends_on_purpose if on_purpose else needed.mends):
        return key, True, Repair.NODE
    about_a_rare_rule = occurrence.current.detector in (*METHODS, "published")
    changed = reach > Reach.NOWHERE and not comparisons.of[pair].alignment.keeps_its_rule(occurrence.key)
    if changed and about_a_rare_rule and key:
        rule = comparisons.rule_now(pair, key, corpus.tagset)
        if rule and rule_counts(corpus).get(rule, 0) > RARE:
            repair = Repair.RULE if reach == Reach.DAUGHTER else Repair.CONTEXT
    return key, changed, repair


def _unmade(occurrences: Sequence[Occurrence], histories: Mapping[int, Sequence[history.Step]]) -> set[int]:
    """Return the occurrences whose nodes came with a correction that has been undone since."""
    pairs = {}
    for each in occurrences:
        if each.version and not each.sample_id:
            steps = histories[each.sentence_id]
            then = history.in_force(steps[: each.version])
            left = then & history.in_force(steps)
            if left != then and (text := history.text_with(steps, left)) is not None:
                pairs[each] = steps[each.version - 1].after, text
    if not pairs:
        return set()
    comparisons = Comparisons(set(pairs.values()))
    reaches = {each: comparisons.of[pair].fate(each.key, each.current.kind).reach for each, pair in pairs.items()}
    return {each.pk for each, reach in reaches.items() if reach >= thresholds(each.current).mends}


class Touch(NamedTuple):
    """How near another version of its sentence comes to a flagged node."""

    occurrence: Occurrence
    reach: Reach
    concerns_the_flag: bool
    changes_the_node: bool  # never for a sample, which stands for a whole tree


def _touch(occurrence: Occurrence, reach: Reach) -> Touch:
    needed = thresholds(occurrence.current)
    return Touch(occurrence, reach, reach >= needed.concerns, reach >= needed.mends and not occurrence.sample_id)


def touches(occurrences: Sequence[Occurrence], texts: Mapping[int, str]) -> Iterator[Touch]:
    """Say how each occurrence's node would fare if its sentence had the text that `texts` gives for it."""
    gone = [each for each in occurrences if not each.key_now]
    histories = _histories(gone) if gone else {}
    by_pair: dict[Pair, list[Occurrence]] = defaultdict(list)
    for each in occurrences:
        text = each.sentence.text if each.key_now else _then_and_now(each, histories)[0]
        by_pair[text, texts[each.sentence_id]].append(each)
    if not by_pair:
        return
    for pair, comparison in _compared(frozenset(by_pair)).of.items():
        for each in by_pair[pair]:
            if each.sample_id:
                yield _touch(each, Reach.NODE if pair[0] != pair[1] else Reach.NOWHERE)
            elif each.key_now:
                yield _touch(each, comparison.fate(each.key_now, each.current.kind).reach)
            else:  # only bringing it back touches a node that is gone
                yield _touch(each, Reach.NODE if comparison.alignment.fate(each.key).key else Reach.NOWHERE)
