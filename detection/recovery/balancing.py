"""Decide where phrases close, in a text whose nodes are sound: a beam search over the closing brackets."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from heapq import nlargest
from itertools import accumulate
from typing import NamedTuple

from detection.messages import Message, _
from detection.recovery.drafts import SLIP, Change, Draft, quoted
from detection.recovery.grammar import EDGE, History
from detection.recovery.model import Model
from detection.treebank.brackets import PIECE
from detection.treebank.labels import WRAPPER, without_index

ADD_CLOSING = _("Add a closing bracket after word {number}, “{text}”")
ADD_CLOSINGS = _("Add {n} closing brackets after word {number}, “{text}”")
DROP_CLOSING = _("Remove a closing bracket after word {number}, “{text}”")
DROP_CLOSINGS = _("Remove {n} closing brackets after word {number}, “{text}”")
ADD_LAST = _("Add a closing bracket at the end")
ADD_LASTS = _("Add {n} closing brackets at the end")
DROP_LAST = _("Remove a closing bracket at the end")
DROP_LASTS = _("Remove {n} closing brackets at the end")

MOST_BRACKETS = 12  # added and removed in one text
BEAM = 8  # parses kept for each number of brackets added and removed so far
SLIP_AT_END = -1.0  # log probability: brackets are miscounted most often where they pile up
MISALIGNED = -4.0  # log probability of a line whose indentation contradicts the tree
ODD_WRAPPER = -8.0  # and of a tree that is wrapped where the others are not, or the reverse
RAGGED = 1  # columns by which a sister may stand further right


class Node(NamedTuple):
    """A node as it is written. The wrapper is none."""

    label: str  # without its index
    word: str  # empty for a phrase
    column: int
    starts_line: bool
    closers: list[int]  # the places of the brackets after a word, its own first


class Phrase(NamedTuple):
    """An open phrase, and through `mother` the stack of them."""

    history: History
    column: int
    last_column: int | None  # of its last daughter, if that is a phrase
    mother: Phrase | None


class Parse(NamedTuple):
    score: float  # log probability of the words, and of the labels, the indentation and the slips so far
    phrase: Phrase | None  # None once the wrapper has closed
    added: int = 0
    removed: int = 0
    moves: tuple[tuple[int, int], ...] = ()  # a node's number, and the brackets added (above 0) or removed after it


class Balanced(NamedTuple):
    draft: Draft
    score: float  # as in `Parse`


class Balancer:
    def __init__(self, draft: Draft, model: Model) -> None:
        self._draft, self._model, self._wrapped = draft, model, bool(WRAPPER.match(draft.text))
        self._log_probability = cache(model.grammar.log_probability)
        self._nodes = list(_nodes(draft.text))[self._wrapped :]
        depths = list(accumulate((1 - len(node.closers) for node in self._nodes), initial=int(self._wrapped)))
        # The fewest brackets that keep the tree open up to its last word, and close it there.
        self._to_remove = max(0, -depths[-1], 1 - min(depths[1:-1], default=1))
        self._to_add = depths[-1] + self._to_remove

    @property
    def steps(self) -> int:
        """Bound the work of `search`, in parses extended."""
        counts = (self._to_add + 1) * (self._to_remove + 1)
        return len(self._nodes) * (1 if counts == 1 else BEAM * counts)

    def search(self) -> list[Balanced]:
        """Return the likeliest ways to balance the brackets with the fewest changes."""
        if not self._nodes or not self._nodes[-1].word or self._to_add + self._to_remove > MOST_BRACKETS:
            return []
        of_words = sum(self._model.lexicon.log_emission(node.label, node.word) for node in self._nodes if node.word)
        of_wrapper = 0 if self._wrapped == self._model.wrapped else ODD_WRAPPER
        parses = [Parse(self._draft.log_prior + of_words + of_wrapper, Phrase(History(), -1, None, None))]
        for number, node in enumerate(self._nodes):
            parses = [self._attach(parse, node) for parse in parses]
            if node.word:
                beams = defaultdict(list)
                for parse in parses:
                    for closed in self._close(parse, number):
                        beams[closed.added, closed.removed].append(closed)
                parses = [each for beam in beams.values() for each in nlargest(BEAM, beam, lambda parse: parse.score)]
        return [Balanced(self._written(parse), parse.score) for parse in parses]

    def _attach(self, parse: Parse, node: Node) -> Parse:
        """Make a node the next daughter of the open phrase."""
        mother = parse.phrase
        assert mother
        score = parse.score + self._log_probability(mother.history, node.label)
        if node.starts_line and _is_misaligned(node, mother):
            score += MISALIGNED
        phrase = Phrase(
            mother.history.after(node.label), mother.column, None if node.word else node.column, mother.mother
        )
        if not node.word:
            phrase = Phrase(mother.history.inside(node.label), node.column, None, phrase)
        return Parse(score, phrase, parse.added, parse.removed, parse.moves)

    def _close(self, parse: Parse, number: int) -> Iterator[Parse]:
        """Yield each number of phrases that may close after a word."""
        is_last = number == len(self._nodes) - 1
        written = len(self._nodes[number].closers) - 1 + (is_last and not self._wrapped)
        score, phrase = parse.score, parse.phrase
        for closed in range(written + self._to_add - parse.added + 1):
            move = closed - written
            added, removed = parse.added + max(move, 0), parse.removed + max(-move, 0)
            if is_last:
                is_possible = phrase is None
            else:  # only a written wrapper may have a second daughter
                is_possible = phrase is not None and (self._wrapped or phrase.mother is not None)
            if is_possible and removed <= self._to_remove:
                if move:
                    slip = SLIP_AT_END if is_last else SLIP
                    yield Parse(score + slip, phrase, added, removed, (*parse.moves, (number, move)))
                else:
                    yield Parse(score, phrase, added, removed, parse.moves)
            if phrase is None:
                return
            score, phrase = score + self._log_probability(phrase.history, EDGE), phrase.mother

    def _written(self, parse: Parse) -> Draft:
        draft = self._draft
        for number, move in parse.moves:
            node, shift = self._nodes[number], len(draft.text) - len(self._draft.text)
            is_last = number == len(self._nodes) - 1
            closers = [place + shift for place in node.closers]
            if is_last and self._wrapped and len(closers) > 1 + max(-move, 0):
                closers.pop()  # the wrapper's may stand apart, as in `( (S …) )`
            end = closers[-1] + 1
            start = end if move > 0 else closers[move]
            words = sum(bool(each.word) for each in self._nodes[: number + 1])
            title = Message(_title(move, is_last), {"n": abs(move), "number": words, "text": quoted(node.word)})
            draft = draft.changed(Change(start, end, ")" * max(move, 0), title))
        return draft


def _nodes(text: str) -> Iterator[Node]:
    for piece in PIECE.finditer(text):
        line_start = max(text.rfind("\n", 0, piece.start()), text.rfind("\r", 0, piece.start())) + 1
        before = text[line_start : piece.start()]
        closers = [place for place in range(*piece.span("tail")) if text[place] == ")"]
        label, word = without_index(piece["label"]), piece["word"]
        yield Node(label, word, len(before.expandtabs()), line_start > 0 and not before.strip(), closers)


def _is_misaligned(node: Node, mother: Phrase) -> bool:
    """A line is indented further than its mother, and no further than the phrase that is its sister."""
    if mother.last_column is not None and node.column > mother.last_column + RAGGED:
        return True
    return node.column <= mother.column


def _title(move: int, is_last: bool) -> str:
    if move > 0:
        one, several = (ADD_LAST, ADD_LASTS) if is_last else (ADD_CLOSING, ADD_CLOSINGS)
    else:
        one, several = (DROP_LAST, DROP_LASTS) if is_last else (DROP_CLOSING, DROP_CLOSINGS)
    return one if abs(move) == 1 else several
