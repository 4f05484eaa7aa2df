"""The search patterns behind the counts in a reason."""

from functools import cached_property

from detection.treebank.features import NodeFeatures
from detection.treebank.labels import without_index
from detection.treebank.search.pattern import escaped, quoted


class Patterns:
    """Each pattern matches the nodes that the detectors count as alike: any co-index, and any spelling of a word."""

    def __init__(self, features: NodeFeatures) -> None:
        self.features = features

    @cached_property
    def _indexed(self) -> set[str]:
        return {without_index(label) for label in self.features.forest.labels if without_index(label) != label}

    def label(self, label: str) -> str:
        if label == "ROOT":
            return "(* !> *)"
        return rf"/^{escaped(label)}([-=]\d+)*$/" if label in self._indexed else quoted(label)

    def node(self, node: int) -> str:
        return self.label(self.features.shown(node))

    def word(self, leaf: int) -> str:
        word = self.features.words[self.features.word[leaf]]
        pattern = rf"i@/^{escaped(word)}([-=]\d+)*$/" if word[:1] == "*" else "i@" + quoted(word, always=True)
        return f"({pattern} !< *)"


def category_pattern(name: str) -> str:
    return f"/^{escaped(name)}([-=]|$)/" if name[:1].isalpha() else quoted(name)


def exactly(daughters: list[str]) -> str:
    """Return the relations of a phrase that has these daughters and no others."""
    placed = [f"<{place} {pattern}" for place, pattern in enumerate(daughters, 1)]
    return " ".join([*placed, f"!<{len(daughters) + 1} *"])


def named(label: str) -> str:
    """Keep a punctuation mark that is a label apart from the reason's own."""
    return label if label[:1].isalnum() else f"“{label}”"
