"""Work out an occurrence's state from its verdicts and corrections."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from detection.treebank.merging import merge, parts
from vtbreview import bulk
from vtbreview.corpora.models import FileState, Revision, Sentence
from vtbreview.review.models import JUDGED, SAMPLE, Kind, Occurrence, State, Verdict


def standing(occurrences: QuerySet[Occurrence] | Sequence[int], visible: Q | None = None) -> dict[int, list[Verdict]]:
    """Return each occurrence's standing verdicts, the oldest first: one a person, and a lead's adjudication besides."""
    latest: dict[int, dict[tuple[int, bool], Verdict]] = defaultdict(dict)
    for verdict in Verdict.objects.filter(visible or Q(), occurrence__in=occurrences).select_related("author"):
        latest[verdict.occurrence_id].pop((verdict.author_id, verdict.final), None)
        if verdict.kind != Kind.CLEARED:
            latest[verdict.occurrence_id][verdict.author_id, verdict.final] = verdict
    return defaultdict(list, {pk: list(by_author.values()) for pk, by_author in latest.items()})


def settle(occurrences: QuerySet[Occurrence]) -> None:
    """Bring the stored state of occurrences into line with their verdicts and corrections."""
    said, rows, now = standing(occurrences), [], timezone.now()
    facts = occurrences.annotate(valid=F("flag__valid"), file_state=F("sentence__file__state"))
    for occurrence in facts.defer("reason", "fixes", "traits"):
        verdicts = said[occurrence.pk]
        state = _state(occurrence, verdicts, valid=occurrence.valid, gone=occurrence.file_state != FileState.CURRENT)
        times = (
            (occurrence.judged or now if state in JUDGED else None),
            (occurrence.mended or now if state == State.CORRECTED else None),
        )
        first = verdicts[0].author_id if verdicts else None
        rows.append((str(state), first, *map(connection.ops.adapt_datetimefield_value, times), occurrence.pk))
    bulk.update(Occurrence, ("state", "first_reviewer", "judged", "mended"), rows)


def _state(occurrence: Occurrence, verdicts: list[Verdict], *, valid: bool, gone: bool) -> State:
    finals = [verdict for verdict in verdicts if verdict.final]
    kinds = {verdict.kind for verdict in finals[-1:] or verdicts}
    if gone or not (kinds or occurrence.listed):
        return State.WITHDRAWN
    if occurrence.reserve and not kinds:
        return State.RESERVE
    if occurrence.source.startswith(SAMPLE) and not kinds:
        return State.OPEN  # or the sample would be decided by its errors alone
    if occurrence.corrected and kinds != {Kind.FALSE_ALARM}:
        return State.CORRECTED
    if not kinds:
        return State.QUIET if valid else State.OPEN
    if not finals and occurrence.double and len(verdicts) == 1 and kinds != {Kind.UNSURE}:
        return State.OPEN
    unapplied = not finals and any(each.proposal and not is_applied(each) for each in verdicts)
    return State.DISPUTED if unapplied or len(kinds) > 1 else State(kinds.pop())


def proposed_now(verdict: Verdict) -> str | None:
    """Return a proposed tree with the corrections that were saved since, or None where the two clash."""
    sentence = Sentence.objects.get(occurrences=verdict.occurrence_id)
    since = sentence.revisions.filter(version=verdict.proposal_version + 1).first()
    return merge(since.before, verdict.proposal, sentence.text) if since else verdict.proposal


def is_applied(verdict: Verdict) -> bool:
    """Tell whether a correction that still stands has made the proposed change."""
    later = Revision.objects.filter(sentence__occurrences=verdict.occurrence_id, version__gt=verdict.proposal_version)
    if not (first := later.first()):
        return False
    texts = later.filter(change__undoings=None).values_list("after", flat=True)
    return any(parts(merge(first.before, verdict.proposal, text) or "") == parts(text) for text in texts)
