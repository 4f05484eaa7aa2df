from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0001_initial")]

    operations = [
        migrations.AddField("corpus", "demo", models.BooleanField(default=False)),
        migrations.AddField("invitation", "label", models.CharField(blank=True, max_length=100)),
    ]
