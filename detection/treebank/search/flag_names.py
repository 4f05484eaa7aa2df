"""Search by the name of a flag, such as `PP-LOC ↑ NP-DOB /VP`, for all the nodes that stand as it says.

Each form of name in `docs/detectors.md` has a line in `FORMS`, and a method that takes that line's named groups.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import regex

from detection import limits
from detection.arrays import Ints, Mask
from detection.messages import Refusal, _
from detection.treebank.forest import NONE
from detection.treebank.head_marks import mark_of
from detection.treebank.labels import Label, category, without_index
from detection.treebank.search.productions import DOTS
from detection.treebank.search.shapes import Labels, Run, Shapes
from detection.treebank.tagset import Tagset
from detection.treebank.traces import find_traces
from detection.treebank.vocabulary import STRAY_JOINERS

LEVELS = 3  # the farthest that a flag moves a node, up or down


class Runs(NamedTuple):
    """Runs of sisters. Each array has one entry a run."""

    first: Ints
    before: Ints  # the sister before it, or NONE
    after: Ints


class FlagNames:
    def __init__(self, shapes: Shapes, tagset: Tagset) -> None:
        self.shapes, self.forest, self.tagset = shapes, shapes.forest, tagset

    def search(self, name: str) -> Ints | None:
        """Return the nodes in reading order, or None if this is not the name of a flag."""
        parsed = parse_name(name)
        return np.unique(parsed.find(self, **parsed.parts)) if parsed else None

    def raw_text(self) -> Ints:
        raise Refusal(_("This flag compares trees with their .raw files. Find it with the filters of Review."))

    def stray_joiner(self, found: str, usual: str) -> Ints:
        return self.shapes.words(regex.compile(STRAY_JOINERS[f"{found} ⇒ {usual}"]).search)

    def look_alike(self, letter: str) -> Ints:
        return self.shapes.words(lambda word: letter in word)

    def lonely_trace(self, trace: str) -> Ints:
        traces = find_traces(self.forest)
        return np.array([each.node for each in traces if each.name == trace and not each.has_partner], int)

    def words(self, words: str) -> Ints:
        """Find the first of the sisters in `xe | đạp`, or the one word `xe đạp`."""
        first = after = np.flatnonzero(~self.forest.is_phrase)
        for word in words.split(" | "):
            fits = (after != NONE) & self.shapes.holds(after, word)
            first, after = first[fits], self.forest.right[after[fits]]
        return first

    def word_tag(self, word: str, tag: str, mother: str) -> Ints:
        nodes = self._labelled(tag, mother)
        return nodes[self.shapes.holds(nodes, word)]

    def phrase_label(self, label: str, contents: str, mother: str) -> Ints:
        """An empty element has its text in place of daughters."""
        nodes = self._labelled(label, mother)
        phrases = self.shapes.made_of(nodes, map(self.shapes.exactly, contents.split()))
        return np.concatenate([phrases, nodes[self.shapes.holds(nodes, contents)]])

    def missing_head(self, label: str, mother: str) -> Ints:
        shapes = self.shapes
        nodes = shapes.under(shapes.nodes(shapes.at_least(label)), shapes.at_least(mother))
        return nodes[~np.isin(self.forest.mother[nodes], self.forest.mother[shapes.nodes(self._heads())])]

    def unusual_head(self, mother: str, head: str, usual: str) -> Ints:
        """Find what `usual` is meant for: the head, a sister that would take its mark, or else the phrase."""
        shapes = self.shapes
        heads = shapes.under(shapes.nodes(shapes.exactly(head)), shapes.at_least(mother))
        heads = heads[~self.forest.is_phrase[heads]]
        if mark := mark_of(usual):
            sisters = shapes.daughters(self.forest.mother[heads])
            return np.concatenate([heads, sisters[shapes.has(sisters, shapes.exactly(usual.removesuffix(f"-{mark}")))]])
        return heads if usual == category(head) else self.forest.mother[heads]

    def neighbours(self, mother: str, run: str) -> Ints:
        """A label here may be dots itself, so only those at an end of the run stand for other daughters."""
        names = run.split()
        labels: list[Labels | None] = list(map(self.shapes.exactly, names))
        for end in (0, -1):
            if names[end] in DOTS:
                labels[end] = None
        return self.shapes.made_of(self.shapes.nodes(self.shapes.exactly(mother)), labels)

    def unwrapped(self, label: str, run: str, mother: str) -> Ints:
        phrases = self._labelled(label, mother)
        first, before, after = self._runs(run, label)
        phrases_of_run = self.forest.mother[first[(before == NONE) & (after == NONE)]]
        return np.intersect1d(phrases, phrases_of_run)

    def wrapped(self, run: str, mother: str) -> Ints:
        return self._runs(run, mother).first

    def raised(self, run: str, mother: str, target: str) -> Ints:
        first, before, after = self._runs(run, mother)
        first = first[(before == NONE) | (after == NONE)]
        up = self.forest.mother
        return first[self._leads_to(target, up[up[first]], lambda nodes: up[nodes])]

    def lowered(self, run: str, target: str, mother: str) -> Ints:
        first, before, after = self._runs(run, mother)
        leftwards = self._leads_to(target, before, self.shapes.last_daughter)
        return first[leftwards | self._leads_to(target, after, self.shapes.first_daughter)]

    def mistyped(self, found: str, usual: str) -> Ints:
        """Find a label or, unless the tag set knows it for one, a word. `N ⇒ NP` is a word tag on a phrase."""
        nodes, tagset = self.shapes.nodes(self.shapes.exactly(found)), self.tagset
        is_tag, is_phrase = tagset.is_word_tag(category(found)), tagset.is_phrase_label(category(found))
        if not (is_tag or is_phrase):
            return np.concatenate([nodes, self.shapes.words(lambda word: without_index(word) == found)])
        if not tagset.allows(found):
            return nodes
        if not is_phrase and not tagset.is_word_tag(category(usual)):
            return nodes[self.forest.is_phrase[nodes]]
        if not is_tag and not tagset.is_phrase_label(category(usual)):
            return nodes[~self.forest.is_phrase[nodes]]
        return nodes

    def _heads(self) -> Labels:
        def is_marked(label: Label) -> bool:
            return self.tagset.head_mark in label.functions if self.tagset.head_mark else bool(mark_of(str(label)))

        return self.shapes.labels(is_marked)

    def _labelled(self, label: str, mother: str) -> Ints:
        return self.shapes.under(self.shapes.nodes(self.shapes.exactly(label)), self.shapes.exactly(mother))

    def _run(self, run: str) -> Run:
        """A long run is named by its first and last node, with dots between them."""
        match run.split():
            case [first, dots, last] if dots in DOTS:
                return [self.shapes.exactly(first), None, self.shapes.exactly(last)]
            case names:
                return map(self.shapes.exactly, names)

    def _runs(self, run: str, mother: str) -> Runs:
        """A repair of structure takes no notice of metadata beside its run."""
        shapes, left, right = self.shapes, self.forest.left, self.forest.right
        first, after = shapes.runs(self._labelled(run.split()[0], mother), self._run(run))
        return Runs(first, shapes.past_metadata(left[first], left), shapes.past_metadata(after, right))

    def _leads_to(self, label: str, nodes: Ints, step: Callable[[Ints], Ints]) -> Mask:
        """Tell which nodes have a label, or step to one that has within `LEVELS`."""
        wanted, found = self.shapes.exactly(label), np.zeros(len(nodes), bool)
        for _level in range(LEVELS):
            found |= self.shapes.has(nodes, wanted)
            nodes = np.where(nodes == NONE, NONE, step(nodes))
        return found


class FlagName(NamedTuple):
    find: Callable[..., Ints]  # a method of `FlagNames`
    parts: dict[str, str]  # its arguments

    def is_of_a_run(self) -> bool:
        """Tell whether it names several sisters, of which only the first is found."""
        if self.find in (FlagNames.wrapped, FlagNames.raised, FlagNames.lowered):
            return " " in self.parts["run"]
        return self.find is FlagNames.words and " | " in self.parts["words"]


def parse_name(name: str) -> FlagName | None:
    if len(name) <= limits.PATTERN_LENGTH:
        for form, find in FORMS:
            if parts := form.fullmatch(name):
                return FlagName(find, parts.groupdict())
    return None


def _form(pattern: str) -> re.Pattern[str]:
    """Let arrows be typed as `=>` and `->`, with or without spaces."""
    return re.compile(pattern.replace(" ⇒ ", " ?(?:⇒|=>) ?").replace(" → ", " ?(?:→|->) ?"))


_DOTS = r"(?:…|\.\.\.)"
# The first form that fits is taken.
FORMS: list[tuple[re.Pattern[str], Callable[..., Ints]]] = [
    (_form(r"[∅x] ⇒ [∅xy] \(\.raw\)"), FlagNames.raw_text),
    *(
        (_form("(?P<found>{}) ⇒ (?P<usual>{})".format(*map(re.escape, name.split(" ⇒ ")))), FlagNames.stray_joiner)
        for name in STRAY_JOINERS
    ),
    (_form(r"(?P<letter>\S) \(U\+\w+\) ⇒ \S"), FlagNames.look_alike),
    (_form(r"(?P<trace>\S+)-n ↛"), FlagNames.lonely_trace),
    (_form(r"(?P<label>\S+) ⇒ \S+ → (?P<contents>.+) /(?P<mother>\S+)"), FlagNames.phrase_label),
    (_form(r"(?P<run>.+?)(?: ⇒ .+)? ↑ (?P<mother>\S+) /(?P<target>\S+)"), FlagNames.raised),
    (_form(r"(?P<run>.+?)(?: ⇒ .+)? ↓ (?P<target>\S+) /(?P<mother>\S+)"), FlagNames.lowered),
    (_form(r"(?P<run>.+?) ⇒ \[\S+ .+\] /(?P<mother>\S+)"), FlagNames.wrapped),
    (_form(r"\[(?P<label>\S+) (?P<run>.+)\] ⇒ .+ /(?P<mother>\S+)"), FlagNames.unwrapped),
    (_form(r"(?P<word>.+): (?P<tag>\S+) ⇒ \S+ /(?P<mother>\S+)"), FlagNames.word_tag),
    (_form(r"(?P<label>\S+) ⇒ (?P=label)-\S+ /(?P<mother>\S+)"), FlagNames.missing_head),
    (_form(rf"(?P<mother>\S+) → {_DOTS} (?P<head>\S+) {_DOTS} ⇒ (?P<usual>\S+)"), FlagNames.unusual_head),
    # With three full stops, `S -> ... VP ?` is a rule that ends in a question mark.
    (_form(rf"(?P<mother>\S+) → (?P<run>… \S+|(?:{_DOTS} \S+ )?\S+ {_DOTS}) \?"), FlagNames.neighbours),
    (_form(r"(?P<words>.+? \| .+?) ⇒ .+"), FlagNames.words),
    (_form(r"(?P<words>.+?) ⇒ .+ \| .+"), FlagNames.words),
    (_form(r"(?P<found>[^\s→]+) ⇒ (?:\[\S+ )?(?P<usual>\S+?)\]?(?: \S+…)?"), FlagNames.mistyped),
]
