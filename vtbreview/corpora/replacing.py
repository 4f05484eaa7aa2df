"""Take a newer version of a file. Unchanged sentences keep their rows, and so their verdicts and corrections."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from detection.treebank import archives
from detection.treebank.documents import Document, decode
from detection.treebank.merging import parts
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.corpora.models import Clash, File, FileState, Revision, Sentence


class Replacement(NamedTuple):
    file: File
    document: Document
    earlier: list[File]  # the versions before it, the latest first
    kept: dict[int, int]  # a sentence's number in the new file -> the id of its stored row


def plan(file: File, document: Document, earlier: list[File]) -> Replacement:
    """Match sentences by their trees, as uploaded or after any correction: an export may be uploaded again."""
    stored: dict[str, list[int]] = defaultdict(list)
    for old in (old for old in earlier if old.encoding):
        text = decode(archives.File(old.name, old.original.content), old.encoding)[0]
        forms = [
            (number, pk, text[a:b]) for number, pk, a, b in old.sentences.values_list("number", "id", "start", "end")
        ]
        undone = Revision.objects.filter(change__undoes=OuterRef("change"), sentence=OuterRef("sentence"))
        forms += Revision.objects.filter(~Exists(undone), sentence__file=old).values_list(
            "sentence__number", "sentence", "after"
        )
        for _number, pk, form in sorted(forms):
            stored[_shape(form)].append(pk)
    candidates, kept = {shape: iter(ids) for shape, ids in stored.items()}, dict[int, int]()
    for number, text in enumerate(document.texts) if stored else ():
        if match := next((pk for pk in candidates.get(_shape(text), ()) if pk not in kept), None):
            kept[match] = number
    return Replacement(file, document, earlier, {number: pk for pk, number in kept.items()})


def _shape(text: str) -> str:
    return "\0".join(parts(text))


def carry_out(replacement: Replacement) -> int:
    """Move the kept sentences, and return the number of clashes. The caller holds the corpus's lock."""
    file, document, earlier, kept = replacement
    old = Sentence.objects.filter(file__in=earlier)
    corrected = set(old.filter(version__gt=0).values_list("id", flat=True))
    bulk.update(
        Sentence,
        ("file", "number", "start", "end", "line"),
        [(file.pk, n, *document.places[n], pk) for n, pk in kept.items()],
    )
    bulk.update(Sentence, ("text",), [(document.texts[n], pk) for n, pk in kept.items() if pk not in corrected])
    File.objects.filter(pk=earlier[0].pk).update(state=FileState.REPLACED)

    uploaded = dict(Revision.objects.filter(sentence__file=earlier[0], version=1).values_list("sentence", "before"))
    lost = [each for each in old.filter(file=earlier[0], version__gt=0) if each.text != uploaded[each.pk]]
    fresh = [each for each in file.sentences.order_by("number") if each.number not in kept] if lost else []
    forest = read_forest([each.text for each in fresh] + [uploaded[each.pk] for each in lost])
    words = [tuple(forest.leaves(i)) for i in range(len(forest.sizes))]
    by_words, by_number = dict(zip(words, fresh, strict=False)), {each.number: each for each in fresh}
    Clash.objects.filter(old__file=earlier[0]).delete()
    Clash.objects.bulk_create(
        Clash(old=each, new=(said and by_words.get(said)) or by_number.get(each.number))
        for each, said in zip(lost, words[len(fresh) :], strict=True)
    )
    return len(lost)
