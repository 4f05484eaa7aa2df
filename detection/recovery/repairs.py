"""The likely trees for an unreadable sentence, the likeliest first.

A noisy channel: a repair scores log P(tree) + log P(slips), with the tree's probability from the corpus's own counts.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from detection.messages import Message, _
from detection.recovery.balancing import Balancer
from detection.recovery.drafts import SLIP, Draft
from detection.recovery.model import Model
from detection.recovery.slips import well_formed_drafts
from detection.recovery.starter import LONGEST_SENTENCE, starter_tree
from detection.treebank.brackets import masked, unmasked
from detection.treebank.forest import Path
from detection.treebank.labels import WRAPPER
from detection.treebank.layouts.sentences import TREE_PART
from detection.treebank.reader import read_forest
from detection.treebank.splicing import LINE_END
from detection.treebank.tagset import Tagset
from detection.treebank.trees import one_line, tree_at

STARTER = _("Start from a flat tree, with the words segmented and tagged as in this corpus")
JOINED = _("Keep the {n} trees of this block as one sentence, under a new {label}")
BOTH = _("{first}. {second}")

MOST_REPAIRS = 3
MOST_CHANGES = 5  # in one repair; a text that needs more is anybody's guess
MARGIN = 4.0  # in log probability: a repair that is 50 times less likely than the best is not offered
LONGEST_TEXT = 30_000  # characters
MOST_BRACKETS = 1500  # opening ones
MOST_STEPS = 60_000  # of the search, for one text
TOKENS_PER_BRACKET = 4  # a tree has fewer, even with spaces in its words
BRACKET = re.compile(r"[()]")


class Repair(NamedTuple):
    title: Message
    text: str  # a readable tree, in the broken text's own layout if that had one
    offsets: list[int]  # the places in the broken text that change
    path: Path  # the node of the new tree to look at


class Scored(NamedTuple):
    log_probability: float
    repair: Repair


def propose(text: str, model: Model, tagset: Tagset) -> list[Repair]:
    """Return no repair for a readable text, or where none is likely. Every repair keeps the words in their order."""
    if len(text) > LONGEST_TEXT or text.count("(") > MOST_BRACKETS or not read_forest([text]).problems:
        return []
    if is_plain(text):
        tree = starter_tree(text, model, tagset)
        return _readable([Repair(Message(STARTER), one_line(tree), [], (0,))] if tree else [])
    view = masked(text)
    scored = sorted([*_mended(view, model), *_joined(view, model)], key=lambda each: -each.log_probability)
    likely = [each.repair for each in scored if each.log_probability > scored[0].log_probability - MARGIN]
    return _readable([repair._replace(text=unmasked(repair.text)) for repair in likely])[:MOST_REPAIRS]


def is_plain(text: str) -> bool:
    """Tell a sentence, which may have round brackets of its own, from a broken tree."""
    text = text[:LONGEST_SENTENCE]
    if text.startswith("(") and not text.partition(")")[2].strip(" )"):
        return False
    return not TREE_PART.search(text) or len(text.split()) > TOKENS_PER_BRACKET * text.count("(")


def _readable(repairs: list[Repair]) -> list[Repair]:
    """Keep the first repair that gives each tree, if the reader takes it."""
    forest = read_forest([repair.text for repair in repairs])
    by_tree: dict[str, Repair] = {}
    for number, repair in enumerate(repairs):
        if number not in forest.problems:
            by_tree.setdefault(one_line(tree_at(forest, number)), repair)
    return list(by_tree.values())


def _mended(text: str, model: Model) -> Iterator[Scored]:
    steps_left = MOST_STEPS
    for sound in well_formed_drafts(text, model):
        balancer = Balancer(sound, model)
        if balancer.steps <= steps_left:
            steps_left -= balancer.steps
            for draft, score in balancer.search():
                if 0 < len(draft.changes) <= MOST_CHANGES:
                    yield Scored(score, _repair(draft))


def _joined(text: str, model: Model) -> Iterator[Scored]:
    """Put whole trees that follow each other under one phrase. A sentence is one stretch of its file, and stays so."""
    starts, depth = [], 0
    for bracket in BRACKET.finditer(text):
        if depth == 0:
            starts.append(bracket.start())
        depth += 1 if bracket[0] == "(" else -1
    parts = [text[start:end].strip() for start, end in pairwise([0, *starts[1:], len(text)])]
    forest = read_forest(parts)
    if forest.problems or not forest.is_phrase[forest.depth == 1].all():  # a lone word or an identifier is no tree
        return
    score = SLIP + sum(Balancer(Draft(part), model).search()[0].score for part in parts)
    label = model.grammar.top_label
    opening, closing = f"({label} ", ")"
    if wrapper := WRAPPER.match(text):
        opening, closing = wrapper[0][:-1] + opening, "))"
    line_end = LINE_END.search(text)
    inside = (line_end[0] if line_end else " ").join(map(_unwrapped, parts))
    indented = LINE_END.sub(r"\g<0>" + " " * len(f"({label} "), inside)
    title = Message(JOINED, {"n": len(parts), "label": label})
    yield Scored(score, Repair(title, opening + indented + closing, starts[1:], (0,)))


def _unwrapped(text: str) -> str:
    wrapper = WRAPPER.match(text)
    return text[wrapper.end() - 1 : -1].rstrip() if wrapper else text


def _repair(draft: Draft) -> Repair:
    title = draft.changes[0].title
    for change in draft.changes[1:]:
        title = Message(BOTH, {"first": title, "second": change.title})
    last = draft.changes[-1]
    return Repair(title, draft.text.strip(), draft.offsets, _path_at(draft.text, last.start + last.new.startswith("(")))


def _path_at(text: str, place: int) -> Path:
    """Return the innermost node that is open at a place in a tree's text, or else the top phrase."""
    daughters = [0]  # of each open node, so far
    for bracket in BRACKET.findall(text, 0, place):
        if bracket == "(":
            daughters[-1] += 1
            daughters.append(0)
        elif len(daughters) > 1:
            daughters.pop()
    path = tuple(count - 1 for count in daughters[:-1])
    return (path[1:] if WRAPPER.match(text.lstrip()) else path) or (0,)
