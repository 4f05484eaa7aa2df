"""What one sentence's revisions amount to: which are in force, which wait for approval, and what is exported.

A revision is either a correction, or takes an earlier correction back, or restores one. These are pure functions of
a sentence's steps, the oldest first. Nothing else decides whether something is undone.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db import models

from detection.treebank.merging import merge
lazy from detection.treebank.trees import parse  # NLTK takes a second to load, which most imports can spare
lazy from detection.treebank.writer import write_like


class Step(NamedTuple):
    """A revision, as plain data."""

    id: int
    correction: int  # the correction that it takes back or restores; its own id if it is one
    applies: bool  # false where it takes the correction back
    approved: bool  # by a lead, or in need of no approval
    before: str
    after: str


class Status(models.TextChoices):
    EXPORTED = "exported"  # in force, and nothing holds it back
    WAITING = "waiting"  # in force, but not approved
    BEHIND = "behind"  # in force and approved, but made on top of one that waits
    UNDONE = "undone"


def in_force(steps: Iterable[Step]) -> set[int]:
    """Return the corrections whose latest step applies them."""
    applied = {step.correction: step.applies for step in steps}
    return {correction for correction, applies in applied.items() if applies}


def statuses(steps: Sequence[Step]) -> dict[int, Status]:
    """Return the status of each step. A correction and its undoing cancel out, so neither waits."""
    current, approved = in_force(steps), _approved(steps)
    behind, latest = _behind(steps, current, approved), {step.correction: step for step in steps}
    switched_on = in_force(step for step in steps if step.approved or step.id == step.correction)

    def status(step: Step) -> Status:
        correction = step.correction
        if step.applies != (correction in current):
            return Status.UNDONE
        if step.applies == (correction in approved):
            return Status.BEHIND if step.applies and correction in behind else Status.EXPORTED
        if step.id == correction:
            return Status.EXPORTED if step.approved else Status.WAITING
        changes_the_export = step is latest[correction] and step.applies != (correction in switched_on)
        return Status.WAITING if changes_the_export else Status.EXPORTED

    return {step.id: status(step) for step in steps}


def _approved(steps: Sequence[Step]) -> set[int]:
    """Return the corrections that would be in force if only the approved steps had been taken."""
    corrections = {step.id for step in steps if step.id == step.correction and step.approved}
    return in_force(step for step in steps if step.approved and step.correction in corrections)


def _behind(steps: Sequence[Step], current: set[int], approved: set[int]) -> set[int]:
    """Return the corrections whose trees hold a change that is not approved, and so wait with it."""
    waiting, behind, applied = current ^ approved, set[int](), dict[int, bool]()
    for step in steps:
        if step.id == step.correction:
            on_waiting = any(applied[each] != (each in approved) for each in waiting & applied.keys())
            if on_waiting or any(applied[each] for each in behind & current):
                behind.add(step.id)
        applied[step.correction] = step.applies
    return behind


def exported_text(steps: Sequence[Step]) -> str | None:
    """Return the sentence as exports have it, or None to leave its file's bytes alone."""
    if not any(step.approved for step in steps):
        return None
    current, approved = in_force(steps), _approved(steps)
    if current == approved:
        return steps[-1].after
    return _replayed(steps, approved - _behind(steps, current, approved))[-1]


def text_with(steps: Sequence[Step], corrections: Collection[int]) -> str | None:
    """Return the sentence with just these corrections, or None if one of them builds on another that is left out."""
    texts = _replayed(steps, corrections)
    return texts[-1] if len(texts) > len(corrections) else None


def corrected_texts(steps: Sequence[Step]) -> list[str]:
    """Return the sentence after each of the corrections in force."""
    current = in_force(steps)
    return [*_replayed(steps, current)[1:], steps[-1].after] if current else []


def _replayed(steps: Sequence[Step], corrections: Collection[int]) -> list[str]:
    """Return the uploaded text, and the text after each correction in turn, until one does not fit."""
    texts = [steps[0].before]
    for step in steps:
        if step.id in corrections:
            text = rebased(step.before, step.after, texts[-1])
            if text is None:
                break
            texts.append(text)
    return texts


def rebased(before: str, after: str, text: str) -> str | None:
    """Make the change from `before` to `after` in `text`, in its layout. Return None where the two clash."""
    if text == before:
        return after
    merged = merge(before, after, text)
    if merged is None or merged == after:
        return merged

    return write_like(parse(merged), text)
