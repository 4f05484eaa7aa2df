import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0003_drop_moved_tables'),
        ('jobs', '0001_initial'),
        ('review', '0005_drop_moved_tables'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='FixPreview',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=10)),
                ('query', models.TextField()),
                ('mended', models.CharField(blank=True, max_length=40)),
                ('op', models.CharField(max_length=20)),
                ('text', models.TextField(blank=True)),
                ('edit', models.JSONField()),
                ('as_of', models.BigIntegerField()),
                ('shown', models.BooleanField(default=True)),
                ('packed', models.BinaryField()),
                ('size', models.PositiveIntegerField()),
                ('tried', models.PositiveIntegerField(default=0)),
                ('counted_as_of', models.BigIntegerField()),
                ('unticked', models.JSONField(default=list)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='previews', to='corpora.corpus')),
                ('decision', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='preview', to='review.decision')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='SkippedMatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('node', models.PositiveIntegerField()),
                ('cause', models.CharField(choices=[('refused', 'Refused'), ('clash', 'Clash'), ('unticked', 'Unticked'), ('assigned', 'Assigned'), ('held', 'Held')], max_length=10)),
                ('reason', models.JSONField()),
                ('preview', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='skipped', to='review.fixpreview')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.sentence')),
            ],
            options={
                'ordering': ['sentence_id', 'node'],
                'constraints': [models.UniqueConstraint(fields=('preview', 'sentence', 'node'), name='one_reason_per_match')],
            },
        ),
    ]
