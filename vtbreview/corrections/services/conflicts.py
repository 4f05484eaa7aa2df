"""Keep corrections in sight when a newer version of a file changes their sentences."""

from vtbreview.corpora.models import File
from vtbreview.corpora.replacing import Replacement
from vtbreview.corrections import history
from vtbreview.corrections.models import FileConflict, Revision


def corrected_trees(file: File) -> dict[int, list[str]]:
    """Return the trees that the corrections in force have given each of a file's sentences."""
    histories = Revision.objects.filter(change__corpus=file.corpus_id, sentence__file=file).histories()
    return {sentence: history.corrected_texts(steps) for sentence, steps in histories.items()}


def record(replacement: Replacement) -> int:
    """Note the corrections that a replaced file took with it, and return their number.

    A conflict that was still open moves on to the sentence that now has the place.
    """
    replaced = replacement.earlier[0]
    in_force = Revision.objects.corrections().in_force().filter(sentence__file=replaced)
    lost = list(replaced.sentences.filter(pk__in=in_force.values("sentence")).order_by("number"))
    FileConflict.objects.filter(old__file__in=[replaced, replacement.file]).delete()
    FileConflict.objects.filter(new__in=in_force.values("sentence")).delete()  # settled, by a correction now lost
    unsettled = list(FileConflict.objects.filter(new__file=replaced).select_related("new"))
    if not lost and not unsettled:
        return 0

    stored = dict(replacement.file.sentences.values_list("number", "id"))
    changed = stored.keys() - replacement.kept.keys() - set(replacement.successors.values())

    def successor(sentence: int, number: int) -> int | None:
        """The sentence with the same words or, failing that, a changed one in the same place."""
        if sentence in replacement.successors:
            return stored[replacement.successors[sentence]]
        return stored[number] if number in changed else None

    for conflict in unsettled:
        assert conflict.new
        conflict.new_id = successor(conflict.new.pk, conflict.new.number)
    FileConflict.objects.bulk_update(unsettled, ["new"], batch_size=500)
    FileConflict.objects.bulk_create(FileConflict(old=each, new_id=successor(each.pk, each.number)) for each in lost)
    return len(lost)
