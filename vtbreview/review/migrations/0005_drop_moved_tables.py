from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0004_link_decisions")]

    operations = [
        migrations.RemoveConstraint("verdict", "once_a_batch"),
        *(migrations.RemoveField("verdict", name) for name in ("batch", "proposed_text", "proposal_version")),
        migrations.RemoveField("note", "batch"),
        *(
            migrations.AlterField(model, name, models.ForeignKey(to, models.CASCADE, related_name=f"{model}s"))
            for model in ("verdict", "note")
            for name, to in (("occurrence", "scans.occurrence"), ("decision", "review.decision"))
        ),
        migrations.AlterField(
            "verdict", "finding", models.ForeignKey("scans.finding", models.DO_NOTHING, related_name="+")
        ),
        *(migrations.DeleteModel(name) for name in ("Occurrence", "Flag", "Check", "RuleCounts", "Scan")),
    ]
