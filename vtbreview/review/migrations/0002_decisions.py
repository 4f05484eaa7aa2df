"""The records of decisions, beside those of data format 1. The next two migrations fill them."""

from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

USER = settings.AUTH_USER_MODEL
OBSTACLES = [("", "None"), ("review", "Review"), ("clash", "Clash"), ("redundant", "Redundant")]
ACTIONS = ("judge", "rule", "correct", "fix", "note", "undo", "revert", "reject")


def key():
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def link(to, related_name="+", on_delete=models.CASCADE, **options):
    return models.ForeignKey(to, on_delete, related_name=related_name, **options)


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial"), ("corrections", "0001_initial"), ("scans", "0001_initial")]

    operations = [
        migrations.CreateModel(
            "Decision",
            [
                key(),
                ("corpus", link("corpora.corpus", "decisions", db_index=False)),
                ("author", link(USER, on_delete=models.PROTECT, db_index=False)),
                ("action", models.CharField(max_length=10, choices=[(each, each.title()) for each in ACTIONS])),
                ("batch", models.UUIDField(db_index=True)),
                ("occurrence", link("scans.occurrence", null=True)),
                ("whole_rule", link("scans.flag", null=True)),
                ("reason", models.TextField(blank=True)),
                ("passed_over", models.PositiveIntegerField(default=0)),
                ("undoes", link("review.decision", null=True)),
                ("undone", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=timezone.now)),
            ],
            {
                "ordering": ["id"],
                "indexes": [models.Index(fields=["corpus", "author", "id"], name="decisions_by_person")],
            },
        ),
        migrations.CreateModel(
            "Effect",
            [
                key(),
                ("change", models.OneToOneField("corrections.changeset", models.CASCADE, related_name="effect")),
                ("decision", link("review.decision", "effects")),
            ],
        ),
        migrations.CreateModel(
            "RulingApproval",
            [
                key(),
                ("approval", models.OneToOneField("corrections.approval", models.CASCADE, related_name="+")),
                ("decision", link("review.decision", "approvals")),
            ],
        ),
        migrations.CreateModel(
            "Proposal",
            [
                key(),
                ("occurrence", link("scans.occurrence", "proposals")),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("builds_on", link("review.proposal", null=True)),
                (
                    "change",
                    models.OneToOneField("corrections.changeset", models.CASCADE, null=True, related_name="proposal"),
                ),
                ("on_purpose", models.BooleanField(default=True)),
                ("obstacle", models.CharField(max_length=10, blank=True, choices=OBSTACLES)),
                ("redundant_since", link("review.decision", on_delete=models.SET_NULL, null=True)),
            ],
            {"ordering": ["id"]},
        ),
        migrations.CreateModel(
            "DailyCount",
            [
                key(),
                ("corpus", link("corpora.corpus", "daily_counts", db_index=False)),
                ("day", models.DateField()),
                *((name, models.IntegerField(default=0)) for name in ("flagged", "judged", "true_error", "corrected")),
            ],
            {
                "ordering": ["day"],
                "constraints": [models.UniqueConstraint(fields=("corpus", "day"), name="one_count_a_day")],
            },
        ),
        migrations.RenameField("verdict", "proposal", "proposed_text"),
        migrations.AddField("verdict", "proposal", link("review.proposal", "verdicts", null=True)),
        migrations.AddField("verdict", "decision", link("review.decision", "verdicts", null=True)),
        migrations.AddField("verdict", "finding", link("scans.finding", on_delete=models.DO_NOTHING, null=True)),
        migrations.AddField("verdict", "blind", models.BooleanField(default=False)),
        migrations.AddField("note", "decision", link("review.decision", "notes", null=True)),
        migrations.AddField("note", "blind", models.BooleanField(default=False)),
        migrations.AddField("note", "from_lead", models.BooleanField(default=False)),
        migrations.AddField("assignment", "exact", models.BooleanField(default=True)),
        migrations.AlterField("assignment", "value", models.CharField(max_length=1500)),
        migrations.AlterField(
            "assignment",
            "scope",
            models.CharField(max_length=10, choices=[("file", "File"), ("detector", "Detector"), ("rule", "Rule")]),
        ),
    ]
