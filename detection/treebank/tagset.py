"""Tag sets: the legal labels and their meanings, shipped in `tagsets/` or made by a project."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from detection.messages import Refusal, _
from detection.treebank.forest import Forest
from detection.treebank.labels import Label
from detection.treebank.own_labels import labels_in_use

FOLDER = Path(__file__).with_name("tagsets")
VARIANTS = ("vlsp",)  # of another set, which wins where the two cover a corpus equally
NAMES = sorted((path.stem for path in FOLDER.glob("*.toml")), key=lambda name: (name in VARIANTS, name))
OWN = "own"  # stands for "no tag set fits, so the corpus's own labels are used"
OWN_TITLE = _("the corpus's own labels")
PROJECT = "project"  # the name of any tag set that a person has edited or written
UNTITLED = _("the project's tag set")
MEANINGS = ("phrases", "words", "functions", "word_suffixes", "phrase_suffixes")  # the tables that explain labels
COVERAGE = 0.9  # the share of nodes whose category a tag set must know to be chosen


@dataclass(frozen=True)
class Tagset:
    name: str
    title: str
    phrases: dict[str, str]
    words: dict[str, str]
    functions: dict[str, str]
    ignored: list[str]  # daughters that say nothing about their mother
    merged: dict[str, list[str]] = field(default_factory=dict)
    heads: dict[str, list[str]] = field(default_factory=dict)
    head_mark: str = ""
    empty_tag: str = ""
    empties: list[str] = field(default_factory=list)
    word_suffixes: dict[str, str] = field(default_factory=dict)
    phrase_suffixes: dict[str, str] = field(default_factory=dict)
    interrogatives: list[str] = field(default_factory=list)  # the wh-phrases whose labels do not start with W
    rejected: list[str] = field(default_factory=list)

    def is_word_tag(self, category: str) -> bool:
        return category in self.words or self._is_derived(category, self.word_suffixes)

    def is_phrase_label(self, category: str) -> bool:
        return category in self.phrases or self._is_derived(category, self.phrase_suffixes)

    def is_interrogative(self, label: str) -> bool:
        return label.startswith("W") or Label.parse(label).category in self.interrogatives

    def knows(self, category: str) -> bool:
        return not category[:1].isalnum() or self.is_word_tag(category) or self.is_phrase_label(category)

    def allows(self, label: str) -> bool:
        parts = Label.parse(label)
        return self.knows(parts.category) and all(name in self.functions for name in parts.functions)

    def lists(self, table: str, name: str) -> bool:
        """Tell whether a function tag, or else a category at either level, is legal."""
        return name in self.functions if table == "functions" else self.knows(name)

    def without_meanings(self) -> Tagset:
        """Return what flags and searches depend on."""
        tables: dict[str, Any] = {table: dict.fromkeys(getattr(self, table), "") for table in MEANINGS}
        return replace(self, title="", **tables)

    def _is_derived(self, category: str, suffixes: dict[str, str]) -> bool:
        return any(category.endswith(suffix) and category.removesuffix(suffix) in self.words for suffix in suffixes)


@cache
def load(name: str) -> Tagset:
    if name not in NAMES:
        raise Refusal(_("There is no tag set {name}. Choose from: {names}."), name=name, names=", ".join(NAMES))
    return Tagset(name=name, **tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")))


@cache
def shipped_texts() -> frozenset[str]:
    """Return the titles and meanings that have translations. Any other is a person's own text."""
    shipped = list(map(load, NAMES))
    meanings = [text for each in shipped for table in MEANINGS for text in getattr(each, table).values()]
    return frozenset([OWN_TITLE, UNTITLED, *(each.title for each in shipped), *meanings])


def choose(forest: Forest, wanted: str | Tagset = "") -> Tagset:
    """Return the given or named tag set, or else the one that covers the corpus best, or else its own labels."""
    if isinstance(wanted, Tagset):
        return wanted
    if wanted and wanted != OWN:
        return load(wanted)
    if wanted == OWN or not len(forest):
        return _own_labels(forest)
    counts = np.bincount(forest.category[~forest.is_metadata], minlength=len(forest.categories))
    counts[0] = 0

    def coverage(tagset: Tagset) -> int:
        return int(counts[[tagset.knows(category) for category in forest.categories]].sum())

    best = max(map(load, NAMES), key=coverage)
    return best if coverage(best) >= COVERAGE * counts.sum() else _own_labels(forest)


def _own_labels(forest: Forest) -> Tagset:
    used = labels_in_use(forest)
    return Tagset(
        name=OWN,
        title=OWN_TITLE,
        phrases=dict.fromkeys(used.phrases, ""),
        words=dict.fromkeys(used.words, ""),
        functions=dict.fromkeys(used.functions, ""),
        ignored=used.punctuation,
    )
