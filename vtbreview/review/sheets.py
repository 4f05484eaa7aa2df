"""The rows of downloadable tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from detection.messages import Message
from detection.treebank.reader import read_forest
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Revision
from vtbreview.review import states, verdicts
from vtbreview.review.models import Kind, Occurrence, State

Table = tuple[list[str], Iterator[Sequence[Any]]]


def flags(corpus: Corpus, user: User) -> Table:
    header = [_("Rule"), _("Detector"), _("Score"), _("Reason"), _("File"), _("Line"), _("Label"), _("Sentence")]
    return [*header, _("State"), _("Verdicts"), _("Notes")], _flag_rows(corpus, user)


def _threads(corpus: Corpus, user: User) -> dict[int, str]:
    threads: dict[int, str] = defaultdict(str)
    for note in corpus.notes.filter(verdicts.unblinded(corpus, user)).select_related("author"):
        threads[note.occurrence_id] += f"{note.author}: {note.text}\n"
    return {pk: thread.strip() for pk, thread in threads.items()}


def _flag_rows(corpus: Corpus, user: User) -> Iterator[Sequence[Any]]:
    said, threads = (
        states.standing(corpus.occurrences.all(), verdicts.unblinded(corpus, user)),
        _threads(corpus, user),
    )
    names, kinds = ({value: str(label) for value, label in each.choices} for each in (State, Kind))
    fields = ("flag__rule", "flag__detector", "score", "reason", "sentence__file__name", "sentence__line", "label")
    listed = corpus.occurrences.exclude(state__in=[State.WITHDRAWN, State.RESERVE]).order_by("rank", "id")
    rows = iter(list(listed.values_list("id", "state", "sentence__text", *fields)))
    while chunk := list(islice(rows, 5000)):
        forest = read_forest([row[2] for row in chunk])
        for i, (pk, state, _text, rule, detector, score, reason, *place) in enumerate(chunk):
            by_whom = "; ".join(f"{verdict.author}: {kinds[verdict.kind]}" for verdict in said[pk])
            notes = threads.get(pk, "")
            words = " ".join(forest.leaves(i))
            yield rule, detector, score, Message(*reason).text(_), *place, words, names[state], by_whom, notes


def questioned(corpus: Corpus, user: User) -> QuerySet[Occurrence]:
    asked = corpus.notes.filter(verdicts.unblinded(corpus, user), question=True).values("occurrence")
    return Occurrence.objects.filter(pk__in=asked).select_related("flag", "sentence__file").order_by("flag", "id")


def questions(corpus: Corpus, user: User) -> Table:
    threads = _threads(corpus, user)
    rows = (
        (
            each.flag.rule,
            each.sentence.file.name,
            each.sentence.line,
            each.get_state_display(),
            threads[each.pk],
            each.sentence.text,
        )
        for each in questioned(corpus, user)
    )
    return [_("Rule"), _("File"), _("Line"), _("State"), _("Notes"), _("Tree")], rows


def corrections(corpus: Corpus) -> Table:
    header = [_("Change set"), _("Time"), _("Author"), _("Reason"), _("Waits for approval"), _("Undoes"), _("File")]
    fields = ["change", "change__created", "change__author__username", "change__reason", "change__pending"]
    fields += ["change__undoes", "sentence__file__name", "sentence__line", "summary", "before", "after"]
    rows = Revision.objects.filter(change__corpus=corpus).values_list(*fields)
    local = ((change, timezone.localtime(created), *rest) for change, created, *rest in rows)
    return [*header, _("Line"), _("Labels"), _("Before"), _("After")], local
