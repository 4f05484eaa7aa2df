from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scans", "0004_label_counts")]

    operations = [migrations.AddField(model_name="labelcounts", name="own_typos", field=models.JSONField(null=True))]
