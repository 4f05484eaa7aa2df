"""Copy the tables of data format 1 into the apps that hold them now. Every row keeps its id."""

from collections import Counter, defaultdict

from django.core.management.color import no_style
from django.db import migrations
from django.db.models import Case, Count, Exists, F, OuterRef, Q, Value, When
from django.utils import timezone

from vtbreview import bulk

SCORES = ("ec", "wds", "bgs", "ec_markov", "wds_markov", "bgs_markov")
JUDGED = ("error", "corrected", "false_alarm", "unsure", "disputed")


class Tables:
    """The models of this moment, on the database that is being migrated."""

    def __init__(self, apps, connection):
        self.apps, self.connection = apps, connection

    def __call__(self, name):
        return self.apps.get_model(name).objects.using(self.connection.alias)

    def copy(self, source, target, *same, **worked_out):
        """Copy columns inside the database: those named alike, and others that are expressions."""
        model, quote = self.apps.get_model(target), self.connection.ops.quote_name
        values = {name: F(name) for name in same} | worked_out
        rows = source.order_by().values(**{f"copy_of_{name}": value for name, value in values.items()})
        select, parameters = rows.query.get_compiler(self.connection.alias).as_sql()
        columns = ", ".join(quote(model._meta.get_field(name).column) for name in values)
        with self.connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {quote(model._meta.db_table)} ({columns}) {select}", parameters)
            for statement in self.connection.ops.sequence_reset_sql(no_style(), [model]):
                cursor.execute(statement)


def copy_corrections(tables):
    same = ("id", "corpus", "author", "reason", "undoes", "size", "created", "pending")
    sums = {"behind": Value(False), "undone": Value(0)}
    tables.copy(tables("corpora.ChangeSet"), "corrections.ChangeSet", *same, needs_approval=F("pending"), **sums)
    tables.copy(tables("corpora.Clash"), "corrections.FileConflict", "id", "old", "new")
    same = ("id", "change", "sentence", "version", "summary", "before", "after")
    status = Case(When(change__pending=True, then=Value("waiting")), default=Value("exported"))
    tables.copy(tables("corpora.Revision"), "corrections.Revision", *same, applies=Value(True), status=status)

    revisions, histories = tables("corrections.Revision"), defaultdict(list)
    undoings = revisions.filter(change__undoes__isnull=False)
    for revision in revisions.filter(sentence__in=undoings.values("sentence")).annotate(undoes=F("change__undoes")):
        histories[revision.sentence_id].append(revision)
    for history in histories.values():
        link_undoings(history)
    rows = [(each.correction_id, each.applies, each.status, each.pk) for some in histories.values() for each in some]
    bulk.update(revisions.model, ("correction", "applies", "status"), rows, tables.connection.alias)
    undone = Counter(each.change_id for some in histories.values() for each in some if each.status == "undone")
    for change, count in undone.items():
        waits = revisions.filter(change=change, status="waiting").exists()
        tables("corrections.ChangeSet").filter(pk=change).update(undone=count, pending=waits)


def link_undoings(history):
    """An undoing restored the text before some revision. Point it at the correction that this took back or restored."""
    in_force = {}
    for i, revision in enumerate(history):
        if revision.undoes:
            reversed_ones = [
                each for each in history[:i] if (each.before, each.after) == (revision.after, revision.before)
            ]
            target = max(
                reversed_ones,
                key=lambda each: (
                    in_force[each.correction_id or each.pk] == each.applies,
                    each.change_id == revision.undoes,
                ),
            )
            revision.correction_id, revision.applies = target.correction_id or target.pk, not target.applies
        in_force[revision.correction_id or revision.pk] = revision.applies
    for revision in history:
        if in_force[revision.correction_id or revision.pk] != revision.applies:
            revision.status = "undone"


def copy_scans(tables):
    tables.copy(tables("review.Scan"), "scans.Scan", "id", "corpus", "settings", "tagset", "found", "created")
    tables.copy(tables("review.RuleCounts"), "scans.RuleCounts", "scan", "counts")
    tables.copy(tables("review.Check"), "scans.Check", "id", "corpus", "name", "kind", "query")
    same = ("id", "corpus", "detector", "rule", "usual", "valid", "holder", "held_until")
    tables.copy(tables("review.Flag"), "scans.Flag", *same)

    old = tables("review.Occurrence")
    same = ("id", "corpus", "sentence", "listed", "reserve", "rank", "version", "start", "end", "label", "place")
    outcome = Case(
        When(first_reviewer=None, then=Value("")),
        When(state="open", then=Value("halfway")),
        When(state__in=["false_alarm", "unsure", "disputed"], then=F("state")),
        default=Value("error"),
    )
    repair = Case(When(corrected=True, then=Value("node")), default=Value(""))
    worked_out = {"finding": F("id"), "changed": F("corrected"), "repair": repair, "outcome": outcome}
    tables.copy(old, "scans.Occurrence", *same, "double", "state", "first_reviewer", "judged", **worked_out)
    shown = Exists(tables("review.Verdict").filter(occurrence=OuterRef("pk")))
    same = ("id", "flag", "score", *SCORES, "traits", "reason", "fixes")
    tables.copy(old, "scans.Finding", *same, occurrence=F("id"), detector=F("flag__detector"), shown=shown)

    for corpus, source in sorted(set(old.exclude(source="").values_list("corpus", "source"))):
        theirs = tables("scans.Occurrence").filter(pk__in=old.filter(corpus=corpus, source=source).values("id"))
        kind, number = source.split()
        if kind == "sample":
            readable = tables("corpora.Sentence").filter(
                file__corpus=corpus, file__state="current", problem__isnull=True
            )
            sample = tables("scans.Sample").create(corpus_id=corpus, number=number, population=readable.count())
            theirs.update(sample=sample)
        elif tables("review.Check").filter(pk=number, corpus=corpus).exists():
            theirs.update(saved_check=int(number))
        else:
            removed = tables("scans.Check").create(corpus_id=corpus, name=source, kind="pattern", removed=True)
            theirs.update(saved_check=removed, listed=False)


def count_days(tables):
    """Keep each day's totals as the dashboard of format 1 showed them."""
    for corpus in tables("corpora.Corpus").values_list("id", flat=True):
        occurrences, moves = tables("review.Occurrence").filter(corpus=corpus), defaultdict(Counter)
        for state, judged, mended in occurrences.filter(state__in=JUDGED).values_list("state", "judged", "mended"):
            day = timezone.localdate(judged or timezone.now())
            moves[day].update(judged=1, true_error=int(state in ("error", "corrected")))
            moves[timezone.localdate(mended) if mended else day].update(corrected=int(state == "corrected"))
        scans = tables("review.Scan").filter(corpus=corpus).order_by("id")
        flagged = {timezone.localdate(time): found for time, found in scans.values_list("created", "found")}
        flagged[timezone.localdate()] = occurrences.filter(state__in=["open", *JUDGED]).count()
        before = 0
        for day, count in sorted(flagged.items()):
            moves[day]["flagged"], before = count - before, count
        for day, counts in sorted(moves.items()):
            tables("review.DailyCount").create(corpus_id=corpus, day=day, **counts)


def make_assignments_exact(tables):
    """A value that names one file or rule means that one. Any other stays a part of the names."""
    for assignment in tables("review.Assignment").exclude(scope="detector").select_related("member"):
        corpus, value = assignment.member.corpus_id, assignment.value
        if assignment.scope == "rule":
            rules = tables("review.Flag").filter(corpus=corpus, rule=value.replace("->", "→"))
            named = list(rules.values_list("rule", flat=True)[:1])
        else:
            names = tables("corpora.File").filter(corpus=corpus, state="current").values_list("name", flat=True)
            named = [name for name in names if name == value] or [name for name in names if name.endswith(f"/{value}")]
        assignment.exact = len(named) == 1
        assignment.value = named[0] if assignment.exact else value
        assignment.save()


DEMO_DIGESTS = [  # of the files of the demo as it was first released
    "9dc5c1ab91c9142d19828471cb201fd9ec51977ad47f66326dd12ecb25d326a8",
    "3a479d20b8d3395f91889291b58fc3a4584a0bd6c6b226605de52493e2629c1f",
    "1024dcbc76aa50309cebdc7953eb50426bc953e1c05e5015793bf940700ae4c7",
    "df1f80243224cb6f62348a5b4add016d9665fd5cf3994d8d0d20ca03b6816f87",
    "083a72e72193d57a987442c1c4d64a283e70548623d95d1946e0db52596a60b7",
]


def mark_demos(tables):
    counts = tables("corpora.File").values("corpus").annotate(others=Count("id", filter=~Q(digest__in=DEMO_DIGESTS)))
    tables("corpora.Corpus").filter(pk__in=counts.filter(others=0).values("corpus")).update(demo=True)


def copy_all(apps, schema_editor):
    tables = Tables(apps, schema_editor.connection)
    for step in (copy_corrections, copy_scans, count_days, make_assignments_exact, mark_demos):
        step(tables)


class Migration(migrations.Migration):
    dependencies = [("review", "0002_decisions")]

    operations = [migrations.RunPython(copy_all)]
