"""A `META` node first under the outer bracket, as in GreynirCorpus: `( (META (ID-LOCAL a,.1) (COMMENT )) (S0 …))`."""

import re
from collections.abc import Sequence

from detection.treebank.labels import WRAPPER
from detection.treebank.layouts.notation import Notation, sample_of

FIELD = r"\((?:\\[()]|[^()]|\([^()]*+\))*+\)"  # a comment or an address may hold brackets of its own
META = re.compile(rf"(?P<wrapper>\(\s*+(?:ROOT|TOP)?\s*+)\(META(?:\s*+{FIELD})*+\s*+\)\s*+(?=\()")


class Meta(Notation):
    name = "meta"

    def fits(self, texts: Sequence[str]) -> bool:
        """In Penn's style, `META` is a phrase, and a rare one."""
        sample = sample_of(texts)
        return 2 * sum(bool(META.match(text)) for text in sample) > len(sample)

    def plain(self, text: str) -> str:
        meta = META.match(text)
        return meta["wrapper"] + text[meta.end() :] if meta else text

    def written(self, plain: str, original: str) -> str:
        meta, wrapper = META.match(original), WRAPPER.match(plain)
        if not meta:
            return plain
        return meta[0] + (plain[wrapper.end() - 1 :] if wrapper else plain + ")")
