"""Recognise stored files in uploaded ones that have their names but not their folders."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from detection.messages import Refusal, _
from detection.treebank.documents import Document
from detection.treebank.raw_files import comparable
from vtbreview.corpora import replacing
from vtbreview.corpora.models import File
from vtbreview.corpora.stored_files import StoredFiles
from vtbreview.corpora.wordings import words_of_each

Moves = dict[str, str]  # an uploaded file's name -> its name in the corpus


class Likeness(NamedTuple):
    """How well a stored file fits an uploaded one. The earlier fields count first."""

    shared_sentences: int
    shared_ending: int
    newness: int


def without_folders(
    documents: Sequence[Document], stored: StoredFiles, corrected_trees: replacing.CorrectedTrees
) -> Moves:
    """A file chosen alone comes without its folders. It gets those of the stored file that it is a version of."""
    taken, moves = {stored.named(each.name) for each in documents}, {}
    for document in documents:
        if stored.named(document.name):
            continue
        namesakes = [old for old in stored.ending_in(document.name) if old not in taken]
        plans = [replacing.plan(old, document, [old], corrected_trees) for old in namesakes]
        alike = [plan.file for plan in plans if 2 * len(plan.kept) > plan.file.sentence_count]
        if len(alike) > 1:
            template = _("{file} could be a version of several files here. Upload it inside its folder.")
            raise Refusal(template, file=document.name)
        if alike:
            moves[document.name] = alike[0].name
    return moves


def in_other_folders(documents: Sequence[Document], stored: StoredFiles) -> Moves:
    """Find the copies of stored files among new ones."""
    uploaded = defaultdict[str, list[Document]](list)
    for document in documents:
        uploaded[comparable(PurePosixPath(document.name).name)].append(document)
    copies: Moves = {}
    for name, namesakes in uploaded.items():
        if files := stored.ending_in(name):
            copies |= _copies(namesakes, files)
    return copies


def neighbours(copies: Moves, documents: Sequence[Document], stored: StoredFiles) -> Moves:
    """The other files of a copied folder go along with the copies."""
    folders, moves = _renamed_folders(copies, stored), {}
    for path in (PurePosixPath(each.name) for each in documents if each.name not in copies):
        if folder := next((each for each in path.parents if each in folders), None):
            moves[str(path)] = str(folders[folder] / path.relative_to(folder))
    return moves


def _copies(documents: Sequence[Document], files: Sequence[File]) -> Moves:
    """Of two files of one name, one is a copy if over half of the shorter one's sentences have the other's words."""
    holders, sizes = defaultdict[str, list[File]](list), {}
    for file in files:
        sentences = _wordings(file.sentences.values_list("text", flat=True).iterator())
        sizes[file] = len(sentences)
        for sentence in sentences:
            holders[sentence].append(file)

    moves = {}
    for document in documents:
        sentences = _wordings(document.texts)
        shared = Counter(file for sentence in sentences for file in holders.get(sentence, ()))
        likeness = {
            file.name: Likeness(count, _shared_ending(document.name, file.name), newness=file.pk)
            for file, count in shared.items()
            if 2 * count > min(len(sentences), sizes[file])
        }
        if likeness:
            moves[document.name] = max(likeness, key=lambda name: likeness[name])
    return moves


def _wordings(texts: Iterable[str]) -> set[str]:
    return set(words_of_each(texts)) - {""}


def _renamed_folders(copies: Moves, stored: StoredFiles) -> dict[PurePosixPath, PurePosixPath]:
    """Pair each new folder with the stored one that its copies come from, if that is only one."""
    sources = defaultdict[PurePosixPath, set[PurePosixPath]](set)
    for name, stored_name in copies.items():
        for new, old in zip(PurePosixPath(name).parents, PurePosixPath(stored_name).parents, strict=False):
            sources[new].add(old)
            if comparable(new.name) != comparable(old.name):
                break
    known = {str(folder) for name in stored.current for folder in PurePosixPath(name).parents}
    return {new: old.pop() for new, old in sources.items() if len(old) == 1 and comparable(str(new)) not in known}


def _shared_ending(first: str, second: str) -> int:
    """Count the characters that two names end alike with."""
    pairs = zip(reversed(first), reversed(second), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
