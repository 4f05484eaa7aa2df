"""A simple model of a team's work on a tiny corpus, which knows nothing of how the product keeps its records.

Each sentence has three slots for labels, of which two start mistyped and get flagged, and one for a bracket.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.samples import SOUND_TREES, framed

TREE = "(S (NP-SUB ({subject} {name})) (VP (V-H đi) ({phrase} ({head} tới) {object})) (. .))"
SLOTS = re.compile(
    r"\(S \(NP-SUB \((?P<subject>\S+) (?P<name>\S+)\)\) \(VP \(V-H đi\) \((?P<phrase>\S+) \((?P<head>\S+) "
    r"tới\) (?P<object>.*)\)\) \(\. \.\)\)"
)
MISTYPED = {"subject": "N-H", "phrase": "PPLOC", "head": "Ex-H", "object": "(NP (N-H chợ))"}
LABELS = {"subject": ["P-H", "Np-H"], "phrase": ["PP-LOC", "PP-DIR"], "head": ["E-H", "V-H"]}
LABELS["object"] = ["(N-H chợ)", "(NP (N-H chợ))"]
SLOT_AT = {(2, 4): "phrase", (2, 3): "head"}  # by span
NAMES = ["ta", "nó"]
BACKGROUND = framed(SOUND_TREES[::3])


def slots(text):
    found = SLOTS.match(text).groupdict()
    del found["name"]
    return found


def file_of(trees):
    return framed(TREE.format(name=name, **labels) for name, labels in trees.items())


def trees_in(file):
    return {match["name"]: slots(match[0]) for match in SLOTS.finditer(file)}


class Said(NamedTuple):
    """A verdict, and the labels that its tree changes."""

    flag: int
    author: str
    kind: str
    final: bool
    tree: dict


@dataclass
class Press:
    author: str
    batch: str
    verdicts: list[Said]
    is_note: bool = False
    undone: bool = False


@dataclass
class Step:
    """What one change set did to one sentence."""

    change: int
    labels: dict  # those that it set
    correction: Step | None = None  # the one that it takes back or restores
    applies: bool = True


@dataclass
class Model:
    presses: list[Press] = field(default_factory=list)
    steps: dict[int, list[Step]] = field(default_factory=dict)  # by sentence
    uploaded: dict[int, dict] = field(default_factory=dict)
    unapproved: set[int] = field(default_factory=set)  # change sets

    def last_press(self, author):
        own = [each for each in self.presses if each.author == author and not each.undone and not each.is_note]
        return own[-1] if own else None

    def said(self, flag):
        return [each for press in self.presses if not press.undone for each in press.verdicts if each.flag == flag]

    def ruling(self, flag):
        rulings = [each for each in self.said(flag) if each.final]
        return rulings[-1] if rulings and rulings[-1].kind != "cleared" else None

    def opinions(self, flag):
        latest = {each.author: each.kind for each in self.said(flag) if not each.final}
        return {author: kind for author, kind in latest.items() if kind != "cleared"}

    def add_revision(self, change, revision):
        before, after = slots(revision["before"]), slots(revision["after"])
        steps = self.steps.setdefault(revision["sentence"], [])
        step = Step(change["id"], {slot: label for slot, label in after.items() if before[slot] != label})
        if change["undoes"]:
            undone = next(each for each in steps if each.change == change["undoes"])
            step.correction, step.applies = undone.correction or undone, not undone.applies
        steps.append(step)

    def corrections(self, sentence, *, approved_only=False):
        """Return the corrections in force, or those that the approved change sets alone leave in force."""
        steps = [
            step for step in self.steps.get(sentence, []) if not (approved_only and step.change in self.unapproved)
        ]
        applies = {id(step.correction or step): step.applies for step in steps}
        return [step for step in steps if not step.correction and applies[id(step)]]

    def labels(self, sentence, corrections):
        labels = dict(self.uploaded[sentence])
        for correction in corrections:
            labels |= correction.labels
        return labels

    def exports(self, sentence):
        """Return what an export may hold. Corrections that were made while another waited may wait with it."""
        approved, in_force = self.corrections(sentence, approved_only=True), self.corrections(sentence)
        waiting = {id(step) for step in approved} ^ {id(step) for step in in_force}
        steps = self.steps.get(sentence, [])
        first = next((i for i, step in enumerate(steps) if id(step) in waiting), len(steps))
        earlier = {id(step) for step in steps[: first + 1]}
        choices = [[]]
        for step in approved:
            choices = [[*some, step] for some in choices] + ([] if id(step) in earlier else choices)
        return [self.labels(sentence, some) for some in choices]
