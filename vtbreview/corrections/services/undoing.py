"""Work out what undoing a change set does. The other corrections of its sentences stay."""

from detection.messages import _
from vtbreview.corrections import history
from vtbreview.corrections.models import ChangeSet, Revision
from vtbreview.corrections.services.saving import Change
from vtbreview.web.errors import Conflict

IN_THE_WAY = _("Later edits are in the way in {n} of {total} sentences, such as {place}. Nothing was undone.")


def reversal(change_set: ChangeSet, *, partly: bool = False) -> list[Change]:
    """Return the changes that undo what is still in force of a change set.

    Refuse if a later correction builds on it. With `partly`, pass over every sentence that was edited since.
    """
    revisions = change_set.revisions.in_force()
    histories = Revision.objects.filter(sentence__in=revisions.values("sentence")).histories()
    changes, blocked = [], []
    for revision in revisions.select_related("sentence__file"):
        correction = revision.correction_id or revision.pk
        change = _switched(revision, correction, histories[revision.sentence_id], applies=not revision.applies)
        if change and not (partly and revision.sentence.text != revision.after):
            changes.append(change)
        else:
            blocked.append(revision.sentence)
    if blocked and not (partly and changes):
        raise Conflict(IN_THE_WAY, n=len(blocked), total=len(blocked) + len(changes), place=blocked[0].place)
    return changes


def restoration(revision: Revision) -> Change | None:
    """Return the change that brings an undone correction back, if it still fits."""
    steps = Revision.objects.filter(sentence=revision.sentence_id).histories()[revision.sentence_id]
    return _switched(revision, revision.pk, steps, applies=True)


def _switched(revision: Revision, correction: int, steps: list[history.Step], *, applies: bool) -> Change | None:
    sentence = revision.sentence
    if steps[-1].correction == correction:  # the latest step is simply reversed
        return Change(sentence, steps[-1].before, correction, applies)
    text = history.text_with(steps, history.in_force(steps) ^ {correction})
    return None if text is None else Change(sentence, text, correction, applies)
