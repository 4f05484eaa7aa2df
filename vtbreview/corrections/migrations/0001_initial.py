import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpora', '0002_demo_and_label'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='ChangeSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.TextField(blank=True)),
                ('needs_approval', models.BooleanField(default=False)),
                ('pending', models.BooleanField(default=False)),
                ('behind', models.BooleanField(default=False)),
                ('undone', models.PositiveIntegerField(default=0)),
                ('size', models.PositiveIntegerField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='corpora.corpus')),
                ('undoes', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undoings', to='corrections.changeset')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Approval',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('lead', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('change', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='approval', to='corrections.changeset')),
            ],
        ),
        migrations.CreateModel(
            name='FileConflict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('new', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.sentence')),
                ('old', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.sentence')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('applies', models.BooleanField(default=True)),
                ('status', models.CharField(choices=[('exported', 'Exported'), ('waiting', 'Waiting'), ('behind', 'Behind'), ('undone', 'Undone')], max_length=10)),
                ('summary', models.CharField(max_length=200)),
                ('before', models.TextField()),
                ('after', models.TextField()),
                ('change', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='corrections.changeset')),
                ('correction', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corrections.revision')),
                ('sentence', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='corpora.sentence')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('sentence', 'version'), name='one_revision_per_version')],
            },
        ),
    ]
