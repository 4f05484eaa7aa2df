"""Take a newer version of a file. Unchanged sentences keep their rows, and so their verdicts and corrections."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from detection.treebank import archives
from detection.treebank.brackets import parts
from detection.treebank.documents import Document, decode
from detection.treebank.layouts import notations
from vtbreview import bulk
from vtbreview.corpora.models import File, FileState, Sentence
from vtbreview.corpora.wordings import words_of_each

CorrectedTrees = Callable[[File], Mapping[int, Sequence[str]]]  # a file -> each corrected sentence's trees
NEIGHBOURHOODS = ((-1, 0, 1), (-1, 0), (0, 1), (0,))  # the sentences whose words must agree, the surest test first


class Replacement(NamedTuple):
    file: File
    document: Document
    earlier: list[File]  # the versions before it, the latest first
    kept: dict[int, int]  # a sentence's number in the new file -> the id of its stored row
    successors: dict[int, int]  # a stored sentence of the latest version -> the number of the one with its words


def plan(file: File, document: Document, earlier: list[File], corrected_trees: CorrectedTrees) -> Replacement:
    """Match sentences by their trees, as uploaded or after any correction: an export may be uploaded again."""
    versions = [_uploaded_texts(old) for old in earlier]
    if not any(versions):
        return Replacement(file, document, earlier, {}, {})
    stored: dict[str, deque[int]] = defaultdict(deque)
    for old, uploaded in zip(earlier, versions, strict=True):
        corrected = corrected_trees(old)
        for pk, text in uploaded.items():
            for form in set(map(_shape, [text, *corrected.get(pk, ())])):
                stored[form].append(pk)

    shapes, latest = list(map(_shape, document.texts)), list(versions[0])
    pairs = _pair_by_words(words_of_each(versions[0].values()), words_of_each(document.texts))
    successors = {latest[old]: new for old, new in pairs.items()}
    # Of several sentences with one tree, each stays in its own place. Only then may a sentence have moved.
    forms = {(pk, shape) for shape, ids in stored.items() for pk in ids}
    kept = {number: pk for pk, number in successors.items() if (pk, shapes[number]) in forms}
    taken = set(kept.values())
    for number, shape in enumerate(shapes):
        while number not in kept and stored.get(shape):
            if (pk := stored[shape].popleft()) not in taken:
                kept[number] = pk
                taken.add(pk)
    return Replacement(file, document, earlier, kept, successors)


def _uploaded_texts(file: File) -> dict[int, str]:
    """Return the plain text that each of a file's stored sentences has in its bytes, in their order."""
    if not file.encoding:
        return {}
    text = decode(archives.File(file.name, file.original.content), file.encoding)[0]
    places = file.sentences.order_by("number").values_list("id", "start", "end")
    return {pk: notations.plain(text[start:end], file.notations) for pk, start, end in places}


def _shape(text: str) -> str:
    return "\0".join(parts(text))


def _pair_by_words(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Pair the places of sentences that have the same words. Their neighbours' words tell repeated ones apart."""

    def around(sentences: Sequence[str], place: int, steps: Sequence[int]) -> tuple[str | None, ...]:
        return tuple(sentences[place + step] if 0 <= place + step < len(sentences) else None for step in steps)

    pairs: dict[int, int] = {}
    for steps in NEIGHBOURHOODS:
        taken = set(pairs.values())
        free: dict[tuple[str | None, ...], deque[int]] = defaultdict(deque)
        for place in range(len(new)):
            if place not in taken:
                free[around(new, place, steps)].append(place)
        for place in range(len(old)):
            if place not in pairs and (alike := free.get(around(old, place, steps))):
                pairs[place] = alike.popleft()
    return pairs


def carry_out(replacement: Replacement) -> None:
    """Move the kept sentences to the new file. The caller holds the corpus's lock."""
    file, document, earlier, kept, _successors = replacement
    corrected = set(Sentence.objects.filter(file__in=earlier, version__gt=0).values_list("id", flat=True))
    bulk.update(
        Sentence,
        ("file", "number", "start", "end", "line", "identifier"),
        [(file.pk, n, *document.places[n], document.identifiers[n], pk) for n, pk in kept.items()],
    )
    bulk.update(Sentence, ("text",), [(document.texts[n], pk) for n, pk in kept.items() if pk not in corrected])
    File.objects.filter(pk=earlier[0].pk).update(state=FileState.REPLACED)
