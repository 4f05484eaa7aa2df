"""Answer searches on one forest, keeping what can serve the next search."""

import re
import time
import unicodedata
from functools import cached_property, reduce

import numpy as np

from detection import limits
from detection.arrays import Ints, Mask
from detection.messages import Located, Message, Refusal, _
from detection.treebank import round_brackets
from detection.treebank.forest import Forest
from detection.treebank.labels import fold, respelled
from detection.treebank.rules import Classes, rule_classes
from detection.treebank.search import pattern as tgrep
from detection.treebank.search.flag_names import FlagNames, parse_name
from detection.treebank.search.productions import Production
from detection.treebank.search.relations import Relations
from detection.treebank.search.shapes import Shapes
from detection.treebank.tagset import Tagset

KINDS = ("pattern", "word", "rule")
CHECK_NAME = re.compile(r"(?:(?!->)[^→])+?: (?P<query>.+)")
MARKOV_KEPT = 2  # classes with more ancestors are seldom asked for, and are not kept

FIRST_OF_RUN = _(
    "This flag names several sisters. Each match is the first of them, and a bulk edit is made at that node alone."
)
READ_AS_CLASS = _(
    "This rule is read as a class, which ignores function tags, punctuation and repeated daughters: "
    "NP → N also finds NP → N N. To be exact, use a pattern such as NP <: N."
)


def how_read(kind: str, query: str, tagset: Tagset) -> Message | None:
    """Say where a valid query finds something else than it may seem to."""
    if kind != "rule":
        return None
    query = _tidied(query)
    if name := parse_name(query):
        return Message(FIRST_OF_RUN) if name.is_of_a_run() else None
    if check := CHECK_NAME.fullmatch(query):
        query = check["query"]
    return Message(READ_AS_CLASS) if _has_arrow(query) and Production.parse(query).is_class(tagset) else None


def _tidied(query: str) -> str:
    return " ".join(unicodedata.normalize("NFC", query).split())


def _has_arrow(query: str) -> bool:
    return "→" in query or "->" in query


class Index:
    def __init__(self, forest: Forest, tagset: Tagset) -> None:
        self.forest, self.tagset = forest, tagset
        self._classes: dict[int, Classes] = {}

    def search(self, kind: str, query: str) -> Ints:
        """Return the matching nodes in reading order. A word that matches is given as its tag's node."""
        if kind == "word":
            words, word = self.forest.folded
            spellings = {fold(round_brackets.spelt(query, each)) for each in round_brackets.SPELLINGS} | {fold(query)}
            return np.flatnonzero(np.isin(word, [words.index(each) for each in spellings if each and each in words]))
        if kind == "rule":
            return self._by_rule(query)
        parsed = tgrep.parse_pattern(query)
        deadline = time.monotonic() + limits.SEARCH_SECONDS * max(1, len(self.forest) / 2e6)
        try:
            return self._worded[1][self._matches(parsed, deadline)]
        except TimeoutError:
            raise Refusal(_("The search took too long and was stopped. Simplify the pattern.")) from None

    def _by_rule(self, query: str) -> Ints:
        query = _tidied(query)
        if (flagged := FlagNames(self._shapes, self.tagset).search(query)) is not None:
            return flagged
        if check := CHECK_NAME.fullmatch(query):
            return self._by_check(check["query"])
        return self._by_production(query)

    def _by_check(self, query: str) -> Ints:
        """The name of a check's flag has its query, but does not say of which kind that is."""
        if _has_arrow(query):
            return self._by_production(query)
        try:
            return np.union1d(self.search("pattern", query), self.search("word", query))
        except Located:  # it is no pattern
            return self.search("word", query)

    def _by_production(self, query: str) -> Ints:
        rule = Production.parse(query)
        if not rule.is_class(self.tagset):
            return rule.as_written(self._shapes)
        markov = min(rule.mother.count("^"), limits.TREE_DEPTH)
        # A label may have a caret of its own, as `N^N` has in some historical corpora.
        fewest = 0 if any("^" in name for name in self.forest.categories) else markov
        found = [rule.in_classes(self._classes_of(each), self.tagset) for each in range(fewest, markov + 1)]
        return np.unique(np.concatenate(found))

    def _classes_of(self, markov: int) -> Classes:
        classes = self._classes.get(markov) or rule_classes(self.forest, self.tagset, markov)
        if markov <= MARKOV_KEPT:
            self._classes[markov] = classes
        return classes

    @cached_property
    def _shapes(self) -> Shapes:
        return Shapes(self.forest)

    @cached_property
    def _worded(self) -> tuple[Relations, Ints]:
        """The forest with each word as a node below its tag, and each of those nodes' number in the real one."""
        forest = self.forest
        origin = np.repeat(np.arange(len(forest), dtype=np.int32), 2 - forest.is_phrase)
        is_word = np.zeros(len(origin), bool)
        is_word[1:] = origin[1:] == origin[:-1]
        name = forest.label[origin]
        name[is_word] = forest.word[~forest.is_phrase] + len(forest.labels)
        sizes = np.diff(np.searchsorted(origin, forest.first.astype(np.int32)))
        worded = Forest([*forest.labels, *forest.words], name, [], name, forest.depth[origin] + is_word, sizes, {})
        return Relations(worded), origin

    @cached_property
    def _spellings(self) -> list[str]:
        return [*self.forest.labels, *map(respelled, self.forest.words)]

    def _matches(self, pattern: tgrep.Pattern, deadline: float) -> Mask:
        relations = self._worded[0]
        names, name = relations.forest.labels, relations.forest.label
        if time.monotonic() > deadline:
            raise TimeoutError
        match pattern:
            case tgrep.All(parts) | tgrep.Either(parts):
                combine = np.logical_and if isinstance(pattern, tgrep.All) else np.logical_or
                return reduce(combine, (self._matches(part, deadline) for part in parts))
            case tgrep.Not(part):
                return ~self._matches(part, deadline)
            case tgrep.Related(relation, other):
                return relations.holds(relation, self._matches(other, deadline))
            case tgrep.Name(None):
                return np.ones(len(name), bool)
            case tgrep.Name(text, any_case) if text is not None:
                hits = np.array(names, object) == text
                if any_case:
                    hits |= np.array([each.lower() for each in self._spellings], object) == fold(text)
                elif not (text.isascii() and text.replace("-", "").isalnum()):  # it may have other spellings
                    hits |= np.array(self._spellings, object) == respelled(text)
                return hits[name]
            case tgrep.Regex(compiled):

                def found(text: str) -> bool:
                    return bool(compiled.search(text, concurrent=True, timeout=max(0.001, deadline - time.monotonic())))

                matches = []
                for written, spelt in zip(names, self._spellings, strict=True):
                    matches.append(found(written) or (spelt != written and found(spelt)))
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return np.array(matches, bool)[name]
        raise AssertionError(pattern)
