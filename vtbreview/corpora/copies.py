"""Recognise stored files in uploaded ones that have their names but not their folders."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from detection.messages import Refusal, _
from detection.treebank.documents import Document
from detection.treebank.labels import fold
from detection.treebank.raw_files import comparable
from vtbreview.corpora import replacing
from vtbreview.corpora.models import File

Moves = dict[str, str]  # an uploaded file's name -> its name in the corpus
MARKUP = re.compile(r"\(\s*+[^\s()]*+|\)")  # all of a tree but its words


def without_folders(
    documents: Sequence[Document], current: Mapping[str, File], corrected_trees: replacing.CorrectedTrees
) -> Moves:
    """A file chosen alone comes without its folders. It gets those of the stored file that it is a version of."""
    taken, by_ending = {comparable(each.name) for each in documents}, defaultdict[str, list[File]](list)
    for name in current.keys() - taken:
        for slash in re.finditer("/", name):
            by_ending[name[slash.end() :]].append(current[name])

    moves = {}
    for document in documents:
        namesakes = [] if comparable(document.name) in current else by_ending[comparable(document.name)]
        plans = [replacing.plan(old, document, [old], corrected_trees) for old in namesakes]
        alike = [plan.file for plan in plans if 2 * len(plan.kept) > plan.file.sentence_count]
        if len(alike) > 1:
            template = _("{file} could be a version of several files here. Upload it inside its folder.")
            raise Refusal(template, file=document.name)
        if alike:
            moves[document.name] = alike[0].name
    return moves


def in_other_folders(documents: Sequence[Document], current: Mapping[str, File]) -> Moves:
    """Find the copies of stored files among new ones. The other files of a copied folder go along with them."""
    uploaded, stored = defaultdict[str, list[Document]](list), defaultdict[str, list[File]](list)
    for document in documents:
        uploaded[_last_name(document.name)].append(document)
    for file in current.values():
        stored[_last_name(file.name)].append(file)
    copies: Moves = {}
    for name, namesakes in uploaded.items():
        if name in stored:
            copies |= _copies(namesakes, stored[name])

    folders, moves = _renamed_folders(copies, current), dict(copies)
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
        alike = [
            (count, _shared_ending(document.name, file.name), file.pk, file.name)
            for file, count in shared.items()
            if 2 * count > min(len(sentences), sizes[file])
        ]
        if alike:  # the most alike, then the one with the nearest name, then the newest
            *_likeness, moves[document.name] = max(alike)
    return moves


def _wordings(texts: Iterable[str]) -> set[str]:
    """Return each sentence's words, which outlast a new annotation."""
    return {fold(" ".join(MARKUP.sub(" ", text).split())) for text in texts} - {""}


def _renamed_folders(copies: Moves, current: Mapping[str, File]) -> dict[PurePosixPath, PurePosixPath]:
    """Pair each new folder with the stored one that its copies come from, if that is only one."""
    sources = defaultdict[PurePosixPath, set[PurePosixPath]](set)
    for name, stored in copies.items():
        for new, old in zip(PurePosixPath(name).parents, PurePosixPath(stored).parents, strict=False):
            sources[new].add(old)
            if comparable(new.name) != comparable(old.name):
                break
    known = {str(folder) for name in current for folder in PurePosixPath(name).parents}
    return {new: old.pop() for new, old in sources.items() if len(old) == 1 and comparable(str(new)) not in known}


def _last_name(name: str) -> str:
    return comparable(PurePosixPath(name).name)


def _shared_ending(first: str, second: str) -> int:
    """Count the characters that two names end alike with."""
    pairs = zip(reversed(first), reversed(second), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
