"""Say what a decision did."""

from django.utils import timezone
from django.utils.translation import gettext

from detection.messages import Message, _
from vtbreview.corpora.models import Corpus, Role
from vtbreview.corrections.models import ChangeSet, Revision
from vtbreview.review.models import Action, Decision, Kind, SkippedMatch
from vtbreview.review.records import standings
from vtbreview.review.state import Standing
from vtbreview.scans.models import Outcome

WAITS_FOR_REVIEW = _("Your correction waits for the second reviewer or the lead.")
WAITS_FOR_LEAD = _("This differs from what others have decided, so it goes to the lead. The tree is not changed.")
WAITS_FOR_APPROVAL = _("Saved. It stays out of exports until a lead approves it.")
WAITS_BEHIND = _("Saved. It stays out of exports until an earlier correction of this sentence is approved.")
FIXED = _("Sentences corrected: {n}.{held}{skipped}")
HELD = _(" Waiting for a second reviewer or the lead: {n}.")
SKIPPED = _(" Matches not changed: {n}.")


def own_change(decision: Decision) -> ChangeSet | None:
    """Return the change set that saved a correction's own tree, or a bulk fix's trees that had not to wait."""
    changes = decision.changes.select_related("author", "approval__lead")
    if decision.action == Action.FIX:
        return changes.filter(proposal=None, undoes=None).first()
    caused = list(changes)
    if offered := decision.verdicts.exclude(proposal=None).values_list("proposal__change", flat=True):
        return next((change for change in caused if _brings_in(change, offered[0])), None)
    return caused[-1]


def _brings_in(change: ChangeSet, first_applied: int | None) -> bool:
    """Tell whether a change set is the one that first applied a proposal, or restores that one."""
    if not change.undoes_id:
        return change.pk == first_applied
    return change.revisions.filter(applies=True, correction__change=first_applied).exists()


def held(decision: Decision) -> dict[int, Standing]:
    """Return the standing of each flag on which the trees that a decision offered are still waiting."""
    offered = decision.offers()
    decided = standings(offered)
    waits = {pk: tree not in decided[pk].trees or tree in decided[pk].missing for pk, tree in offered.items()}
    return {pk: decided[pk] for pk in offered if waits[pk]}


def held_sentences(decision: Decision) -> set[int]:
    waiting = held(decision)
    flags = decision.verdicts.values_list("occurrence", "occurrence__sentence")
    return {sentence for occurrence, sentence in flags if occurrence in waiting}


def save_report(corpus: Corpus, decision: Decision, change: ChangeSet | None) -> Message:
    if change and (change.pending or change.behind):
        return Message(WAITS_FOR_APPROVAL if change.pending else WAITS_BEHIND)
    if change:
        is_a_ruling = corpus.role == Role.LEAD and decision.verdicts.filter(final=True).exists()
        return Message(_("Saved as your ruling.") if is_a_ruling else _("Saved."))
    contested = any(standing.outcome == Outcome.DISPUTED for standing in held(decision).values())
    return Message(WAITS_FOR_LEAD if contested else WAITS_FOR_REVIEW)


def fix_report(decision: Decision) -> Message:
    def counted(template: str, count: int) -> Message | str:
        return Message(template, {"n": count}) if count else ""

    corrected = decision.changes.values("revisions__sentence").distinct().count()
    unchanged = SkippedMatch.objects.filter(preview__decision=decision).unchanged().count()
    more = {"held": counted(HELD, len(held(decision))), "skipped": counted(SKIPPED, unchanged)}
    return Message(FIXED, {"n": corrected, **more})


def verdict_report(decision: Decision) -> str:
    """Say which trees a verdict set off or took back."""
    revisions = Revision.objects.filter(change__effect__decision=decision)
    last, count = revisions.last(), revisions.values("sentence").distinct().count()
    if not last:
        return ""
    names = {"place": last.sentence.place, "labels": last.summary, "n": count}
    if count > 1:
        template = gettext("This changed the trees of {n} sentences.")
    elif last.applies:
        template = gettext("The proposed tree of {place} is saved: {labels}.")
    else:
        template = gettext("The correction of {place} is taken back: {labels}.")
    return template.format(**names) + _approval_needed(decision)


def _approval_needed(decision: Decision) -> str:
    waits = decision.changes.filter(pending=True).exists()
    return " " + gettext("Exports follow once a lead approves this.") if waits else ""


def undo_report(decision: Decision) -> str:
    """Name the decision that an undo took back."""
    *undoings, original = decision.chain()
    restored = len(undoings) % 2 == 0
    template = gettext("Restored: {what}.") if restored else gettext("Undone: {what}.")
    return template.format(what=_name(original)) + _approval_needed(decision)


def _name(decision: Decision) -> str:
    verdict = decision.verdicts.select_related("finding__flag", "occurrence__sentence__file").first()
    changes = list(decision.changes.order_by("id")[:1])
    if decision.action == Action.NOTE:
        return gettext("your note")
    if decision.action == Action.FIX:
        time = timezone.localtime(decision.created).strftime("%Y-%m-%d %H:%M")
        return gettext("your bulk fix of {time}").format(time=time)
    if decision.action in (Action.REJECT, Action.REVERT) and changes:
        return gettext("your undoing of change set {number}").format(number=changes[0].undoes_id)
    if not verdict:
        places = [each.sentence.place for change in changes for each in change.revisions.all()[:1]]
        return gettext("your correction of {place}").format(place="".join(places))
    names = {"rule": verdict.finding.flag.rule, "place": verdict.occurrence.sentence.place}
    names["kind"] = str(Kind(verdict.kind).label)
    if decision.action == Action.CORRECT:
        return gettext("your correction of {rule} at {place}").format(**names)
    if decision.whole_rule_id:
        return gettext("“{kind}” on all examples of {rule}").format(**names)
    if verdict.final:
        return gettext("your ruling “{kind}” on {rule} at {place}").format(**names)
    return gettext("“{kind}” on {rule} at {place}").format(**names)
