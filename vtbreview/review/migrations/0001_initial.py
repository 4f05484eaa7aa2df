import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpora', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Scan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('settings', models.JSONField()),
                ('tagset', models.CharField(max_length=100)),
                ('found', models.PositiveIntegerField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scans', to='corpora.corpus')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('scope', models.CharField(choices=[('file', 'File name contains'), ('detector', 'Detector'), ('rule', 'Rule contains')], max_length=10)),
                ('value', models.CharField(max_length=500)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='corpora.member')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Check',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(max_length=10)),
                ('query', models.TextField()),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='checks', to='corpora.corpus')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Flag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('detector', models.CharField(max_length=20)),
                ('rule', models.TextField()),
                ('usual', models.JSONField()),
                ('valid', models.BooleanField(db_default=False)),
                ('held_until', models.DateTimeField(null=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='flags', to='corpora.corpus')),
                ('holder', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Occurrence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(blank=True, max_length=30)),
                ('version', models.PositiveIntegerField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('label', models.CharField(max_length=200)),
                ('place', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('open', 'Waiting'), ('error', 'True error'), ('corrected', 'Corrected'), ('false_alarm', 'False alarm'), ('unsure', 'Unsure'), ('disputed', 'Disputed'), ('quiet', 'Its rule is valid'), ('withdrawn', 'No longer flagged'), ('reserve', 'Held in reserve')], max_length=12)),
                ('listed', models.BooleanField(db_default=True)),
                ('reserve', models.BooleanField(db_default=False)),
                ('corrected', models.BooleanField(db_default=False)),
                ('double', models.BooleanField(db_default=False)),
                ('judged', models.DateTimeField(null=True)),
                ('mended', models.DateTimeField(null=True)),
                ('rank', models.IntegerField()),
                ('score', models.FloatField()),
                ('ec', models.FloatField(null=True)),
                ('wds', models.FloatField(null=True)),
                ('bgs', models.FloatField(null=True)),
                ('ec_markov', models.FloatField(null=True)),
                ('wds_markov', models.FloatField(null=True)),
                ('bgs_markov', models.FloatField(null=True)),
                ('reason', models.JSONField()),
                ('fixes', models.JSONField()),
                ('traits', models.BinaryField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='occurrences', to='corpora.corpus')),
                ('first_reviewer', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('flag', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='occurrences', to='review.flag')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='occurrences', to='corpora.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Note',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('question', models.BooleanField(default=False)),
                ('batch', models.UUIDField(unique=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='corpora.corpus')),
                ('occurrence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='review.occurrence')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='RuleCounts',
            fields=[
                ('scan', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='review.scan')),
                ('counts', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('error', 'True error'), ('false_alarm', 'False alarm'), ('unsure', 'Unsure'), ('cleared', 'Taken back')], max_length=12)),
                ('batch', models.UUIDField()),
                ('whole_rule', models.BooleanField(default=False)),
                ('final', models.BooleanField(default=False)),
                ('proposal', models.TextField(blank=True)),
                ('proposal_version', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='corpora.corpus')),
                ('occurrence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='review.occurrence')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddIndex(
            model_name='occurrence',
            index=models.Index(fields=['corpus', 'state', 'rank'], name='queue_order'),
        ),
        migrations.AddIndex(
            model_name='occurrence',
            index=models.Index(condition=models.Q(('double', True)), fields=['corpus', 'state'], name='doubly_reviewed'),
        ),
        migrations.AddIndex(
            model_name='verdict',
            index=models.Index(fields=['corpus', 'author', 'created'], name='verdicts_by_person'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.UniqueConstraint(fields=('batch', 'occurrence'), name='once_a_batch'),
        ),
    ]
