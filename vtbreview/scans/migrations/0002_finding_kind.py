"""Give the stored findings their kinds, and take away the suggestions that would lose text.

The kind decides what mends a flag. Before, that followed from the detector and from whether the first suggestion was
`relabel`. Each finding gets a kind that is mended in the same way, so no state changes.
"""

import re
from collections import Counter, defaultdict
from functools import cache

from django.db import migrations, models
from django.db.models.fields.json import KT

from detection.treebank.labels import Label, without_index
from detection.treebank.tagset import OWN, Tagset
from vtbreview import bulk

KINDS = [
    ("mistyped_label", "Mistyped label"),
    ("word", "Word"),
    ("tag", "Word tag"),
    ("head_mark", "Head mark"),
    ("category", "Phrase category"),
    ("function_tag", "Function tag"),
    ("structure", "Structure"),
]
HEAD_MARK = "H"
RELABELS_FIRST = models.Q(fixes__0__1__0="relabel")  # each fix is [title, [op, path, width, text, target]]
FIRST_LABEL = "fixes__0__1__3"


@cache
def kind_of_relabelling(detector, label, suggested, is_word):
    if detector == "form":
        return "mistyped_label"
    old, new = Label.parse(label), Label.parse(suggested)
    if old.category != new.category:
        return "tag" if is_word else "category"
    return "head_mark" if set(old.functions) ^ set(new.functions) == {HEAD_MARK} else "function_tag"


def give_kinds(findings):
    ids = defaultdict(list)
    # Only phrases have the paper's scores, and an empty element spans no word.
    is_word = models.Q(ec=None, occurrence__end__gt=models.F("occurrence__start"))
    suggested = KT(FIRST_LABEL)
    relabellings = findings.filter(RELABELS_FIRST).values_list("id", "detector", "occurrence__label", suggested, is_word)
    for pk, *facts in relabellings.iterator(bulk.CHUNK):
        ids[kind_of_relabelling(*facts)].append(pk)
    for kind, of_kind in ids.items():
        for some in bulk.chunks(of_kind):
            findings.filter(pk__in=some).update(kind=kind)
    findings.filter(kind=None).exclude(detector__in=["check", "sample"]).update(kind="structure")


def is_doubtful(label, tagset):
    """A tag set made of the corpus's own labels allows them all, so there a label's looks must tell."""
    if tagset.name == OWN:
        return bool(re.search(r"[^A-Za-z$_-]|[a-z]{2}", label))
    return not tagset.allows(label)


def may_lose_text(label, suggested, is_phrase):
    """What a doubtful label has beyond the suggested one may be a glued syllable or number: `(N-Hbánh mì)`."""
    label = without_index(label)
    if is_phrase and re.fullmatch("[A-Z-]+", label):
        return False
    return bool(Counter(label.replace("-", "").lower()) - Counter(suggested.lower()))


def remove_lossy_fixes(findings, tagset):
    """Without its digest, a finding that still waits is replaced by the next scan."""
    relabellings = findings.exclude(kind="structure").exclude(kind=None)
    labels = relabellings.values_list("occurrence__label", flat=True).distinct()
    rows = []
    for some in bulk.chunks([label for label in labels if is_doubtful(without_index(label), tagset)]):
        doubtful = relabellings.filter(occurrence__label__in=some)
        for pk, label, ec, fixes in doubtful.values_list("id", "occurrence__label", "ec", "fixes").iterator(bulk.CHUNK):
            safe = [(title, edit) for title, edit in fixes if not may_lose_text(label, edit[3], ec is not None)]
            if len(safe) < len(fixes):
                rows.append((bulk.as_json(safe), 0, pk))
    bulk.update(findings.model, ("fixes", "digest"), rows, findings.db)


def upgrade(apps, schema_editor):
    alias = schema_editor.connection.alias
    findings = apps.get_model("scans.Finding").objects.using(alias)
    give_kinds(findings)
    for corpus, labels in apps.get_model("corpora.Corpus").objects.using(alias).values_list("id", "labels"):
        if labels:  # it has been scanned
            remove_lossy_fixes(findings.filter(occurrence__corpus=corpus), Tagset(**labels))


class Migration(migrations.Migration):
    # The first release's findings are moved here by the migrations of `review`.
    dependencies = [("scans", "0001_initial"), ("review", "0005_drop_moved_tables")]

    operations = [
        migrations.AddField("finding", "kind", models.CharField(choices=KINDS, max_length=20, null=True)),
        migrations.RunPython(upgrade, migrations.RunPython.noop),
    ]
