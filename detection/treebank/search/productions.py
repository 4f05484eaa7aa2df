"""Search by a rule such as `PP^VP → E NP`, which stands for its class if it is written like one."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints
from detection.messages import Refusal, _
from detection.treebank.labels import category
from detection.treebank.rules import NO_DAUGHTERS, Classes, is_ignored, merged_tags
from detection.treebank.search.shapes import Shapes
from detection.treebank.tagset import Tagset

DOTS = ("…", "...")
MOST_DOTS = 3


class Production(NamedTuple):
    mother: str  # with its ancestors where Markovized
    daughters: list[str]

    @classmethod
    def parse(cls, query: str) -> Production:
        mother, arrow, side = query.replace("->", "→").partition("→")
        if not arrow or not mother.strip() or sum(name in DOTS for name in side.split()) > MOST_DOTS:
            raise Refusal(_("Write a rule like PP → E NP, PP^VP -> E NP or VP → … V NP …"))
        return cls(mother.strip(), side.split())

    def is_class(self, tagset: Tagset) -> bool:
        """A class has no function tags, no punctuation, and no daughter twice in a row."""
        merged = merged_tags(tagset)
        named = [name for name in self.daughters if name not in (*DOTS, NO_DAUGHTERS)]
        neighbours = pairwise(merged.get(name, name) for name in self.daughters)
        return (
            all(category(name) == name for name in (*self.mother.split("^"), *named))
            and not any(is_ignored(name, tagset) for name in named)
            and not any(left == right and left not in DOTS for left, right in neighbours)
        )

    def in_classes(self, classes: Classes, tagset: Tagset) -> Ints:
        """Return the phrases whose class this is."""
        merged = merged_tags(tagset)
        parts = [r"(?:\S++ )*" if name in DOTS else re.escape(f"{merged.get(name, name)} ") for name in self.daughters]
        wanted = re.compile(re.escape(f"{self.mother} → ") + "".join(parts))
        hits = [bool(wanted.fullmatch(unicodedata.normalize("NFC", f"{name} "))) for name in classes.names]
        return np.flatnonzero(np.array([*hits, False])[classes.of_node])

    def as_written(self, shapes: Shapes) -> Ints:
        """Return the phrases that have these daughters one by one. A label may have further function tags."""
        mother, *ancestors = self.mother.split("^")
        phrases = above = shapes.nodes(shapes.at_least(mother))
        for ancestor in ancestors:
            above = shapes.forest.mother[above]
            fits = shapes.has(above, shapes.at_least(ancestor))
            phrases, above = phrases[fits], above[fits]
        return shapes.made_of(phrases, (None if name in DOTS else shapes.at_least(name) for name in self.daughters))
