from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("corpora", "0002_demo_and_label"), ("review", "0005_drop_moved_tables")]

    operations = [migrations.DeleteModel(name) for name in ("Clash", "Revision", "ChangeSet")]
