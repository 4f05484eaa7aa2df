"""Tag sets: the legal labels and their meanings, read from the files in `tagsets/`."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from detection.messages import Refusal, _
from detection.treebank.forest import Forest
from detection.treebank.labels import Label
from detection.treebank.own_labels import labels_in_use

FOLDER = Path(__file__).with_name("tagsets")
NAMES = sorted(path.stem for path in FOLDER.glob("*.toml"))
OWN = "own"  # stands for "no tag set fits, so the corpus's own labels are used"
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

    def _is_derived(self, category: str, suffixes: dict[str, str]) -> bool:
        return any(category.endswith(suffix) and category.removesuffix(suffix) in self.words for suffix in suffixes)


@cache
def load(name: str) -> Tagset:
    if name not in NAMES:
        raise Refusal(_("There is no tag set {name}. Choose from: {names}."), name=name, names=", ".join(NAMES))
    return Tagset(name=name, **tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")))


def choose(forest: Forest, name: str = "") -> Tagset:
    """Return the named tag set, or else the one that covers the corpus best, or else its own labels."""
    if name and name != OWN:
        return load(name)
    counts = np.bincount(forest.category[~forest.is_metadata], minlength=len(forest.categories))
    counts[0] = 0

    def coverage(tagset: Tagset) -> int:
        return int(counts[[tagset.knows(category) for category in forest.categories]].sum())

    best = max(map(load, NAMES), key=coverage)
    return best if not name and coverage(best) >= COVERAGE * counts.sum() else _own_labels(forest)


def _own_labels(forest: Forest) -> Tagset:
    used = labels_in_use(forest)
    return Tagset(
        name=OWN,
        title=_("the corpus's own labels"),
        phrases=dict.fromkeys(used.phrases, ""),
        words=dict.fromkeys(used.words, ""),
        functions=dict.fromkeys(used.functions, ""),
        ignored=used.punctuation,
    )
