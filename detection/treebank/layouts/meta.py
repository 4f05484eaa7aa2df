"""A `META` node first under the outer bracket, as in GreynirCorpus: `( (META (ID-LOCAL a,.1) (COMMENT )) (S0 …))`.

In Penn's style, `META` is a phrase with words. That is rare, and has none of the usual fields.
"""

import re
from collections.abc import Sequence

from detection.treebank.brackets import left_open
from detection.treebank.labels import WRAPPER
from detection.treebank.layouts.between import TREE_START
from detection.treebank.layouts.notation import Notation, sample_of

USUAL_FIELD = re.compile(r"\((?:ID-LOCAL|ID-CORPUS|URL|COMMENT)\s")
PHRASE = rf"(?!{USUAL_FIELD.pattern}){TREE_START}"
# It ends at the last bracket before the first phrase. Counting would fail on an address or a comment with brackets.
META = re.compile(rf"(?P<wrapper>\(\s*+(?:ROOT|TOP)?\s*+)\(META\s(?:(?!{PHRASE})(?s:.))*\)\s*+(?=[^()]*+{PHRASE})")
FEWEST_ALIKE = 3  # sentences, to show that a file has other fields


class Meta(Notation):
    name = "meta"

    def fits(self, texts: Sequence[str]) -> bool:
        sample = sample_of(texts)
        nodes = [meta[0] for text in sample if (meta := META.match(text))]
        is_everywhere = FEWEST_ALIKE <= len(nodes) == len(sample) and all(left_open(node) == 1 for node in nodes)
        return is_everywhere or any(map(USUAL_FIELD.search, nodes))

    def plain(self, text: str) -> str:
        meta = META.match(text)
        return meta["wrapper"] + text[_end_of(meta) :] if meta else text

    def written(self, plain: str, original: str) -> str:
        meta, wrapper = META.match(original), WRAPPER.match(plain)
        if not meta:
            return plain
        return original[: _end_of(meta)] + (plain[wrapper.end() - 1 :] if wrapper else plain + ")")


def _end_of(meta: re.Match[str]) -> int:
    """Text before the first phrase goes with the `META`, unless it may be a label that has lost its bracket."""
    closes_the_wrapper = left_open(meta.string[meta.end() :]) == -1
    return meta.string.index("(", meta.end()) if closes_the_wrapper else meta.end()
