"""Give stored sentences the identifiers that their files have for them, and read the unreadable ones again."""

import zlib

import webencodings
from django.db import migrations, models

from detection.treebank.layouts.identifiers import identifiers
from detection.treebank.reader import read_forest
from vtbreview import bulk


def fill_identifiers(apps, schema_editor):
    database = schema_editor.connection.alias
    File, Original, Sentence = (apps.get_model("corpora", name) for name in ("File", "Original", "Sentence"))
    for file, encoding in list(File.objects.using(database).exclude(encoding="").values_list("id", "encoding")):
        text, _used = webencodings.decode(zlib.decompress(Original.objects.using(database).get(pk=file).packed), encoding)
        sentences = Sentence.objects.using(database).filter(file=file).order_by("number")
        rows = list(sentences.values_list("id", "start", "end", "line"))
        found = identifiers(text, [row[1:] for row in rows])
        named = [(identifier, row[0]) for identifier, row in zip(found, rows, strict=True) if identifier]
        bulk.update(Sentence, ["identifier"], named, database)


def clear_former_problems(apps, schema_editor):
    """A round bracket or a wide space as a word used to make its tree unreadable."""
    database = schema_editor.connection.alias
    unreadable = apps.get_model("corpora", "Sentence").objects.using(database).filter(problem__isnull=False)
    for rows in bulk.chunks(list(unreadable.values_list("id", "text"))):
        problems = read_forest([text for _pk, text in rows]).problems
        bulk.update(unreadable.model, ["problem"], [(None, pk) for i, (pk, _text) in enumerate(rows) if i not in problems], database)


class Migration(migrations.Migration):
    dependencies = [("corpora", "0004_provisional_corpus")]

    operations = [
        migrations.AddField("file", "notations", models.JSONField(default=list)),
        migrations.AddField("file", "unread", models.JSONField(null=True)),
        migrations.AddField("sentence", "identifier", models.TextField(db_default="")),
        migrations.RunPython(fill_identifiers, migrations.RunPython.noop),
        migrations.RunPython(clear_former_problems, migrations.RunPython.noop),
        migrations.AddIndex("sentence", models.Index(fields=["identifier", "file"], name="sentence_identifier")),
    ]
