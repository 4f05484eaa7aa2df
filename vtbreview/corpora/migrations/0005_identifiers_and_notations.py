"""Give stored sentences the identifiers that their files have for them."""

import zlib

import webencodings
from django.db import migrations, models

from detection.treebank.layouts.identifiers import identifiers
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


class Migration(migrations.Migration):
    dependencies = [("corpora", "0004_provisional_corpus")]

    operations = [
        migrations.AddField("file", "notations", models.JSONField(default=list)),
        migrations.AddField("file", "unread", models.JSONField(null=True)),
        migrations.AddField("sentence", "identifier", models.TextField(db_default="")),
        migrations.RunPython(fill_identifiers, migrations.RunPython.noop),
        migrations.AddIndex("sentence", models.Index(fields=["identifier", "file"], name="sentence_identifier")),
    ]
