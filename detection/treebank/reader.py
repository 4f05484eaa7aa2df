"""The one reader of bracketed trees.

Text is split at each `(`, so a piece is one node: its label, its word, and the brackets that close
after it. Few pieces are distinct, so each is looked at once and the rest is array arithmetic.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from detection import limits
from detection.arrays import Ints, intern
from detection.messages import Message, _
from detection.treebank.brackets import PIECE, masked, unmasked
from detection.treebank.forest import Forest, Problem
from detection.treebank.labels import WRAPPER

BATCH = 500  # sentences whose pieces exist at one time
EMPTY = _("The sentence is empty.")
PLAIN = _("This is text without a tree.")
LONG = _("The tree is longer than the limit of {limit} characters.")
UNCLOSED = _("The tree is not closed: closing brackets missing: {n}.")
EARLY = _("The tree closes too early, or has a closing bracket too many.")
FAULTS = (
    "",
    _("The node “({label}” has neither a word nor daughters."),
    _("The node “({label}” has both a word and daughters."),
    _("There is stray text after the node “({label}”."),
    _("A bracket inside the tree has no label."),
    _("A label is longer than the limit of {limit} characters."),
)
SOUND, CHILDLESS, MIXED, STRAY, UNLABELLED, LONG_LABEL = range(len(FAULTS))


class Pieces(NamedTuple):
    """What each distinct piece holds."""

    labels: list[str]
    label: Ints
    words: list[str]
    closers: Ints
    fault: Ints


def read_forest(texts: Sequence[str]) -> Forest:
    """Read one tree from each text. An unreadable one gets a problem and no nodes."""
    forest = _read(texts)
    doubtful = (i for i in sorted(forest.problems) if len(texts[i]) <= limits.TREE_CHARACTERS)
    retried = {i: view for i in doubtful if (view := masked(texts[i])) != texts[i]}  # some of their words are brackets
    return _with_second_readings(forest, list(retried), _read(list(retried.values()))) if retried else forest


def _with_second_readings(forest: Forest, sentences: list[int], second: Forest) -> Forest:
    """Put the trees of `second`, which has stand-ins for brackets, in the place of some unreadable sentences."""
    labels, of_label = intern([*forest.labels, *second.labels])
    places = np.repeat(forest.first[sentences], second.sizes)
    sizes = forest.sizes.copy()
    sizes[sentences] = second.sizes
    problems = dict(forest.problems)
    for number, sentence in enumerate(sentences):
        del problems[sentence]
        if number in second.problems:
            problems[sentence] = second.problems[number]
    return Forest(
        labels,
        np.insert(forest.label, places, of_label[len(forest.labels) + second.label]),
        [*forest.raw_words, *map(unmasked, second.raw_words)],
        np.insert(forest.raw_word, places, len(forest.raw_words) + second.raw_word),
        np.insert(forest.depth, places, second.depth),
        sizes,
        problems,
    )


def _read(texts: Sequence[str]) -> Forest:
    problems: dict[int, Problem] = {}
    implied = np.zeros(len(texts), bool)
    sources = list(texts)
    for i, text in enumerate(texts):
        if len(text) > limits.TREE_CHARACTERS:
            problems[i], sources[i] = Problem(Message(LONG, {"limit": limits.TREE_CHARACTERS}), 0), "()"
        elif WRAPPER.match(text):
            continue
        elif text.startswith("("):
            implied[i], sources[i] = True, "(" + text
        else:
            problems[i], sources[i] = Problem(Message(PLAIN if text else EMPTY), 0), "()"

    ids: defaultdict[bytes, int] = defaultdict(count().__next__)
    batches = [np.zeros(0, np.int32)]
    for i in range(0, len(sources), BATCH):
        split = "".join(sources[i : i + BATCH]).encode(errors="surrogatepass").split(b"(")  # bytes are quicker
        del split[0]
        batches.append(np.fromiter(map(ids.__getitem__, split), np.int32, len(split)))
    piece, pieces = np.concatenate(batches), _inspect(b"(".join([b"", *ids]).decode(errors="surrogatepass"))

    sizes = np.array([source.count("(") for source in sources], np.int32)
    last = np.cumsum(sizes) - 1
    first = last + 1 - sizes
    closers = pieces.closers[piece]
    step = 1 - closers
    step[first[implied]] = 0
    still_open = np.cumsum(step, dtype=np.int32)
    still_open -= np.repeat(still_open[first] - step[first], sizes)
    depth = still_open + closers + np.repeat(implied.astype(np.int32) - 1, sizes)
    depth[first] = 0

    fault = pieces.fault[piece]
    fault[first] = SOUND
    early = still_open <= 0
    early[first] = False
    early[last] = still_open[last] < 0
    suspect = np.flatnonzero((fault > 0) | early | (depth > limits.TREE_DEPTH))
    broken = (still_open[last] != 0) | (sizes > limits.TREE_NODES)
    broken[np.searchsorted(last, suspect)] = True
    broken[list(problems)] = True
    for i in np.flatnonzero(broken).tolist():
        if i not in problems:
            nodes = slice(first[i] + implied[i], last[i] + 1)
            problems[i] = _explain(texts[i], fault[nodes], early[nodes], int(still_open[last[i]]))
    if problems:
        kept = np.repeat(~broken, sizes)
        piece, depth, sizes = piece[kept], depth[kept], np.where(broken, 0, sizes)
    return Forest(pieces.labels, pieces.label[piece], pieces.words, piece, depth.astype(np.uint8), sizes, problems)


def _inspect(distinct_pieces: str) -> Pieces:
    found = PIECE.findall(distinct_pieces)
    labels, label_id = intern([label for label, _word, _tail in found])
    tails, tail_id = intern([tail for _label, _word, tail in found])
    words = [word for _label, word, _tail in found]
    closers = np.array([text.count(")") for text in tails], np.int32)[tail_id]
    stray = np.array([bool(text.replace(")", "").strip()) for text in tails], bool)[tail_id]
    length = np.array([len(text) for text in labels], np.int32)[label_id]
    worded = np.fromiter(map(bool, words), bool, len(words))
    tests = [(closers > 0) & ~worded, (closers == 0) & worded, stray, length == 0, length > limits.LABEL_LENGTH]
    fault = np.select(tests, [CHILDLESS, MIXED, STRAY, UNLABELLED, LONG_LABEL], SOUND).astype(np.int8)
    return Pieces(labels, label_id, words, closers, fault)


def _explain(text: str, fault: Ints, early: Ints, left_open: int) -> Problem:
    """Say what is first wrong with a tree, given the findings on each of its pieces."""
    pieces = text.split("(")[1:]
    suspects = np.flatnonzero((fault > 0) | early)
    if len(suspects):
        k = int(suspects[0])
        offset = sum(map(len, pieces[:k])) + k
        if early[k] and fault[k] in (SOUND, STRAY) and k + 1 < len(pieces) + (left_open < 0):
            return Problem(Message(EARLY), offset + 1 + pieces[k].rfind(")"))
        label = unmasked(" ".join(pieces[k].partition(")")[0].split()))[:60]
        return Problem(Message(FAULTS[fault[k]], {"label": label, "limit": limits.LABEL_LENGTH}), offset)
    if left_open:
        return Problem(Message(UNCLOSED, {"n": left_open}), len(text))
    template = _("The tree is beyond the limits of {nodes} nodes and {levels} levels.")
    return Problem(Message(template, {"nodes": limits.TREE_NODES, "levels": limits.TREE_DEPTH}), 0)
