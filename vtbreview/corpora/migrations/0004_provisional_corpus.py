from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0003_drop_moved_tables"), ("jobs", "0002_job_result")]

    operations = [
        migrations.AddField("corpus", "provisional", models.BooleanField(default=False)),
        migrations.AddField(
            "file", "job", models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="files")
        ),
    ]
