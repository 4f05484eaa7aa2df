"""The rows of downloadable tables."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from detection.messages import Message
from detection.treebank.reader import read_forest
from vtbreview.corpora.models import Corpus, Revision
from vtbreview.review import verdicts
from vtbreview.review.models import Kind, State

Table = tuple[list[str], Iterator[Sequence[Any]]]


def flags(corpus: Corpus) -> Table:
    header = [_("Rule"), _("Detector"), _("Score"), _("Reason"), _("File"), _("Line"), _("Label"), _("Sentence")]
    return [*header, _("State"), _("Verdicts"), _("Notes")], _flag_rows(corpus)


def _flag_rows(corpus: Corpus) -> Iterator[Sequence[Any]]:
    said = verdicts.standing(corpus.occurrences.all())
    states, kinds = ({value: str(label) for value, label in each.choices} for each in (State, Kind))
    fields = ("flag__rule", "flag__detector", "score", "reason", "sentence__file__name", "sentence__line", "label")
    listed = corpus.occurrences.exclude(state__in=[State.WITHDRAWN, State.RESERVE]).order_by("rank", "id")
    rows = iter(list(listed.values_list("id", "state", "sentence__text", *fields)))
    while chunk := list(islice(rows, 5000)):
        forest = read_forest([row[2] for row in chunk])
        for i, (pk, state, _text, rule, detector, score, reason, *place) in enumerate(chunk):
            by_whom = "; ".join(f"{verdict.author}: {kinds[verdict.kind]}" for verdict in said[pk])
            notes = "; ".join(verdict.note for verdict in said[pk] if verdict.note)
            words = " ".join(forest.leaves(i))
            yield rule, detector, score, Message(*reason).text(_), *place, words, states[state], by_whom, notes


def corrections(corpus: Corpus) -> Table:
    header = [_("Change set"), _("Time"), _("Author"), _("Reason"), _("Waits for approval"), _("Undoes"), _("File")]
    fields = ["change", "change__created", "change__author__username", "change__reason", "change__pending"]
    fields += ["change__undoes", "sentence__file__name", "sentence__line", "summary", "before", "after"]
    rows = Revision.objects.filter(change__corpus=corpus).values_list(*fields)
    local = ((change, timezone.localtime(created), *rest) for change, created, *rest in rows)
    return [*header, _("Line"), _("Labels"), _("Before"), _("After")], local
