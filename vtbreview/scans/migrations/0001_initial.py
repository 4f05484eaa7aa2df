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
            name='Check',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(max_length=10)),
                ('query', models.TextField()),
                ('removed', models.BooleanField(db_default=False)),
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
            name='Finding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('detector', models.CharField(max_length=20)),
                ('shown', models.BooleanField(db_default=False)),
                ('digest', models.BigIntegerField(db_default=0)),
                ('score', models.FloatField()),
                ('ec', models.FloatField(null=True)),
                ('wds', models.FloatField(null=True)),
                ('bgs', models.FloatField(null=True)),
                ('ec_markov', models.FloatField(null=True)),
                ('wds_markov', models.FloatField(null=True)),
                ('bgs_markov', models.FloatField(null=True)),
                ('traits', models.BinaryField(null=True)),
                ('reason', models.JSONField()),
                ('fixes', models.JSONField()),
                ('flag', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='scans.flag')),
            ],
        ),
        migrations.CreateModel(
            name='Occurrence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('listed', models.BooleanField(db_default=True)),
                ('reserve', models.BooleanField(db_default=False)),
                ('rank', models.IntegerField()),
                ('version', models.PositiveIntegerField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('label', models.CharField(max_length=200)),
                ('place', models.PositiveIntegerField()),
                ('moved_to', models.JSONField(null=True)),
                ('changed', models.BooleanField(db_default=False)),
                ('repair', models.CharField(choices=[('', 'None'), ('context', 'Context'), ('rule', 'Rule'), ('node', 'Node'), ('unmade', 'Unmade')], db_default='', max_length=10)),
                ('double', models.BooleanField(db_default=False)),
                ('outcome', models.CharField(choices=[('', 'None'), ('halfway', 'Halfway'), ('error', 'Error'), ('false_alarm', 'False Alarm'), ('unsure', 'Unsure'), ('disputed', 'Disputed')], db_default='', max_length=12)),
                ('state', models.CharField(choices=[('open', 'Waiting'), ('error', 'True error'), ('corrected', 'Corrected'), ('false_alarm', 'False alarm'), ('unsure', 'Unsure'), ('disputed', 'Disputed'), ('quiet', 'Its rule is valid'), ('explained', 'No longer suspicious'), ('withdrawn', 'No longer flagged'), ('reserve', 'Held in reserve')], db_default='reserve', max_length=12)),
                ('judged', models.DateTimeField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='occurrences', to='corpora.corpus')),
                ('finding', models.ForeignKey(null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='showing', to='scans.finding')),
                ('first_reviewer', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('saved_check', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='occurrences', to='scans.check')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='occurrences', to='corpora.sentence')),
            ],
        ),
        migrations.AddField(
            model_name='finding',
            name='occurrence',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='scans.occurrence'),
        ),
        migrations.CreateModel(
            name='RuleCounts',
            fields=[
                ('scan', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='scans.scan')),
                ('counts', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Sample',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('population', models.PositiveIntegerField()),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='samples', to='corpora.corpus')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='occurrence',
            name='sample',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='occurrences', to='scans.sample'),
        ),
        migrations.AddIndex(
            model_name='occurrence',
            index=models.Index(fields=['corpus', 'state', 'rank'], name='occurrence_queue'),
        ),
        migrations.AddIndex(
            model_name='occurrence',
            index=models.Index(condition=models.Q(('double', True)), fields=['corpus', 'state'], name='occurrence_double'),
        ),
        migrations.AddIndex(
            model_name='occurrence',
            index=models.Index(condition=models.Q(('sample__isnull', False)), fields=['sample'], name='occurrence_sampled'),
        ),
    ]
