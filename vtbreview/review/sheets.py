"""The rows of downloadable tables."""

from collections.abc import Iterable

from django.utils import timezone
from django.utils.translation import gettext as _

from detection.messages import Message
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review import blindness, threads
from vtbreview.review.models import Kind, Note
from vtbreview.review.records import standings
from vtbreview.review.summaries import standing_verdicts
from vtbreview.scans.models import KIND_TITLES, Occurrence, State
from vtbreview.web.downloads import Rows, Table


def flags(corpus: Corpus, user: User, kind: str | None = None) -> Table:
    header = [_("Rule"), _("Detector"), _("Score"), _("Reason"), _("File"), _("Line"), _("Label"), _("Sentence")]
    return [*header, _("State"), _("Verdicts"), _("Notes"), _("Kind"), _("Identifier")], _flag_rows(corpus, user, kind)


def _written_out(notes: Iterable[Note]) -> str:
    return "\n".join(f"{note.author}: {note.text}" for note in notes)


def _flag_rows(corpus: Corpus, user: User, only_kind: str | None) -> Rows:
    chosen = corpus.occurrences.filter(finding__kind=only_kind) if only_kind else corpus.occurrences.all()
    said = standing_verdicts(corpus, user, standings(chosen.exclude(outcome="").values_list("id", flat=True)))
    notes = threads.by_occurrence(blindness.notes_for(corpus, user).filter(corpus=corpus))
    states, verdicts = ({value: str(label) for value, label in each.choices} for each in (State, Kind))
    kinds = {value: str(title) for value, title in KIND_TITLES.items()}
    found = ("finding__flag__rule", "finding__detector", "finding__kind", "finding__score", "finding__reason")
    place = ("sentence__file__name", "sentence__line", "label")
    listed = chosen.exclude(state__in=[State.WITHDRAWN, State.RESERVE]).order_by("rank", "id")
    for chunk in bulk.chunks(
        list(listed.values_list("id", "state", "sentence__text", "sentence__identifier", *found, *place))
    ):
        forest = read_forest([row[2] for row in chunk])
        for i, (pk, state, _text, identifier, rule, detector, kind, score, reason, *where) in enumerate(chunk):
            by_whom = "; ".join(f"{verdict.author}: {verdicts[verdict.kind]}" for verdict in said.get(pk, ()))
            words, thread = " ".join(forest.leaves(i)), _written_out(notes.get(pk, ()))
            flag = (rule, detector, score, Message(*reason).text(_))
            yield *flag, *where, words, states[state], by_whom, thread, kinds.get(kind, ""), identifier


def questions(corpus: Corpus, user: User) -> Table:
    header = [_("Rule"), _("File"), _("Line"), _("State"), _("Asked"), _("Answered"), _("Notes"), _("Tree")]
    return [*header, _("Identifier")], _question_rows(corpus, user)


def _question_rows(corpus: Corpus, user: User) -> Rows:
    asked = threads.questions(corpus, user)
    occurrences = Occurrence.objects.select_related("finding__flag", "sentence__file")
    by_id = occurrences.in_bulk([question.occurrence for question in asked])
    for question in asked:
        occurrence = by_id[question.occurrence]
        sentence, time = occurrence.sentence, timezone.localtime(question.asked.created)
        about = (occurrence.current.flag.rule, sentence.file.name, sentence.line, occurrence.get_state_display())
        yield *about, time, question.is_answered, _written_out(question.notes), sentence.text, sentence.identifier
