from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("scans", "0002_finding_kind")]

    operations = [migrations.RenameField("finding", "traits", "features")]
