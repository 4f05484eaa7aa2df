"""What the uploaded trees say about how a corrected one is to be written. Each process keeps the answers."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

import numpy as np
from django.db.models import F, OuterRef, QuerySet, Subquery, Sum, TextField
from django.db.models.functions import Coalesce
from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank import round_brackets, tagset
from detection.treebank.brackets import pieces
from detection.treebank.forest import Forest
from detection.treebank.reader import read_forest
from detection.treebank.round_brackets import Spelling
from detection.treebank.trees import holds_word, parse
from detection.treebank.vocabulary import Vocabulary
from detection.treebank.words import is_metadata
from vtbreview.corpora.models import Corpus, File, Sentence
from vtbreview.corrections.models import Revision

CORPUS_SAMPLE = 25_000  # trees
FILE_SAMPLE = 500
KEPT_CORPORA, KEPT_FILES = 16, 4096
SEVERAL_ROOTS = _("That would give the tree several roots. In this corpus, everything stands under one top phrase.")


def spread_over_files(corpus: Corpus, size: int) -> QuerySet[Sentence]:
    """Return about `size` readable sentences: the same share of each file."""
    total = corpus.files.aggregate(total=Sum("sentence_count"))["total"] or 1
    return corpus.sentences.filter(number__lt=F("file__sentence_count") * (size / total), problem__isnull=True)


def check_roots(sentence: Sentence, tree: Tree) -> None:
    if not allows_roots(sentence, tree):
        raise Refusal(SEVERAL_ROOTS)


def allows_roots(sentence: Sentence, tree: Tree) -> bool:
    """A tree may gain a second root only in a corpus that was uploaded with such trees."""
    roots = _count_roots(tree)
    if roots <= 1 or (not sentence.problem and roots <= _count_roots(parse(sentence.text))):
        return True
    corpus = sentence.file.corpus
    return _has_several_roots(corpus, (corpus.created, corpus.edition))


def _count_roots(tree: Tree) -> int:
    return sum(not is_metadata(daughter.label(), depth=1) for daughter in tree)


@lru_cache(maxsize=KEPT_CORPORA)
def _has_several_roots(corpus: Corpus, _stamp: tuple[object, ...]) -> bool:
    forest = _as_uploaded(spread_over_files(corpus, CORPUS_SAMPLE), CORPUS_SAMPLE)
    roots = np.bincount(forest.sentence[(forest.depth == 1) & ~forest.is_metadata])
    return bool((roots > 1).any())


def in_files_spelling(sentence: Sentence, tree: Tree) -> Tree:
    """Return the tree with the spaces and round brackets in its new words written as its file writes them."""
    if all(_spelt(leaf[0], sentence.file) == leaf[0] for leaf in _new_leaves(sentence, tree)):
        return tree
    tree = tree.copy(deep=True)
    for leaf in _new_leaves(sentence, tree):
        leaf[0] = _spelt(leaf[0], sentence.file)
    return tree


def _spelt(word: str, file: File) -> str:
    if len(word.split()) > 1 and joiner(file) == "_":
        word = "_".join(word.split())
    if round_brackets.TYPED.search(word):
        word = round_brackets.spelt(word, _brackets_of(file, file.created, file.corpus.edition))
    return word


@lru_cache(maxsize=KEPT_FILES)
def _brackets_of(file: File, _created: datetime, _edition: int) -> Spelling:
    """Follow the file's words, or else the corpus's, or else its tags."""
    for sentences in (file.sentences.order_by("number"), spread_over_files(file.corpus, CORPUS_SAMPLE)):
        forest = _as_uploaded(sentences, CORPUS_SAMPLE)
        if spelling := round_brackets.spelling_among(Vocabulary(forest).counts.items()):
            return spelling
    return round_brackets.spelling_of_tags({*forest.categories, *file.corpus.tagset.words}) or round_brackets.PENN


def with_files_joiner(sentence: Sentence, tree: Tree) -> Tree:
    """Rejoin the new words of a suggested tree. They come in the corpus's way, which need not be this file's."""
    has_new_underscores = "_" in "".join(leaf[0] for leaf in _new_leaves(sentence, tree)) and "_" not in sentence.text
    if not has_new_underscores or joiner(sentence.file) == "_" or _corpus_joiner(sentence.file.corpus) == " ":
        return in_files_spelling(sentence, tree)
    tree = tree.copy(deep=True)
    for leaf in _new_leaves(sentence, tree):
        leaf[0] = leaf[0].replace("_", " ")
    return in_files_spelling(sentence, tree)


def _new_leaves(sentence: Sentence, tree: Tree) -> Iterator[Tree]:
    old = set() if sentence.problem else {piece.word for piece in pieces(sentence.text)}
    return (leaf for leaf in tree.subtrees(holds_word) if leaf[0] not in old)


def joiner(file: File) -> str:
    """Return what stands between the parts of a word in this file: a space or an underscore."""
    return _file_joiner(file, file.created) or _corpus_joiner(file.corpus)


def _corpus_joiner(corpus: Corpus) -> str:
    return _sampled_joiner(corpus, (corpus.created, corpus.edition)) or " "


@lru_cache(maxsize=KEPT_FILES)
def _file_joiner(file: File, _created: datetime) -> str | None:
    return _joiner_in(_as_uploaded(file.sentences.order_by("number"), FILE_SAMPLE))


@lru_cache(maxsize=KEPT_CORPORA)
def _sampled_joiner(corpus: Corpus, _stamp: tuple[object, ...]) -> str | None:
    return _joiner_in(_as_uploaded(spread_over_files(corpus, CORPUS_SAMPLE), CORPUS_SAMPLE))


def _joiner_in(forest: Forest) -> str | None:
    """Trees without joined words take the underscore, which every reader keeps. Viet Treebank's leave it open."""
    if not len(forest):
        return None
    vocabulary = Vocabulary(forest)
    if vocabulary.joins_syllables:
        return vocabulary.joiner
    return None if tagset.choose(forest).name in ("vtb", "vlsp") else "_"


def _as_uploaded(sentences: QuerySet[Sentence], limit: int) -> Forest:
    """Corrections are left out, so that one slip cannot become the convention."""
    uploaded = Subquery(Revision.objects.filter(sentence=OuterRef("pk"), version=1).values("before"))
    texts = sentences.annotate(uploaded=Coalesce(uploaded, "text", output_field=TextField()))
    return read_forest(list(texts.values_list("uploaded", flat=True)[:limit]))
