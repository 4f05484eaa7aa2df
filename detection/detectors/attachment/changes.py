"""One repair in a linguist's terms: its name, its edit, and the phrases that it changes."""

from detection.arrays import Records
from detection.detectors.attachment.configurations import Daughter, Phrase
from detection.findings import Fix
from detection.messages import Message, _
from detection.ranking.links import named
from detection.structure.trees import LOWER, RAISE, RIGHT_EDGE, UNWRAP, WRAP
from detection.treebank.edits import Edit
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE

TITLES = {
    RAISE: _("Raise {nodes} from {mother} to {target}"),
    LOWER: _("Lower {nodes} into the {target} before it"),
    WRAP: _("Wrap {nodes} in {target}"),
    UNWRAP: _("Unwrap {mother}"),
}
LOWER_RIGHTWARDS = _("Lower {nodes} into the {target} after it")
BY_LEVELS = _("{repair}, by {levels} levels")
WITH_LABEL = _("{repair}, and relabel {found} as {usual}")
NAMED_IN_FULL = 3  # a longer run is named by its first and last node


class Change:
    def __init__(self, of: NodeFeatures, repair: Records) -> None:
        self._of, self._repair = of, repair
        start = int(of.forest.first[repair["sentence"]])
        self._operation = int(repair["operation"])
        first, last = start + int(repair["first"]), start + int(repair["last"])
        self._mother = int(of.forest.mother[first])
        self._run = [int(each) for each in of.daughters_of(self._mother) if first <= each <= last]  # metadata too
        self._target = self._mother if self._operation == WRAP else start + int(repair["target"])
        self._target_label = int(repair["phrase_label"] if self._operation == WRAP else of.label[self._target])

    @property
    def _new_label(self) -> str:
        return "" if self._repair["new_label"] == NONE else self._of.labels[self._repair["new_label"]]

    def _shown(self, first: str) -> list[str]:
        labels = [first, *map(self._of.shown, self._run[1:])]
        return labels if len(labels) <= NAMED_IN_FULL else [labels[0], "…", labels[-1]]

    def rule(self) -> str:
        """Name the flag."""
        found, mother, target = map(self._of.shown, (self._run[0], self._mother, self._target))
        before, after = (" ".join(self._shown(first)) for first in (found, self._new_label or found))
        if self._operation == WRAP:
            return f"{before} ⇒ [{self._of.labels[self._target_label]} {after}] /{mother}"
        if self._operation == UNWRAP:
            return f"[{mother} {before}] ⇒ {after} /{target}"
        moved = f"{before} ⇒ {after}" if self._new_label else before
        return f"{moved} ↑ {mother} /{target}" if self._operation == RAISE else f"{moved} ↓ {target} /{mother}"

    def fix(self) -> Fix:
        found = self._of.shown(self._run[0])
        values = {
            "nodes": " ".join(each if each == "…" else named(each) for each in self._shown(found)),
            "mother": self._of.shown(self._mother),
            "target": self._of.labels[self._target_label],
        }
        edit = self._edit()
        title = Message(LOWER_RIGHTWARDS if edit.op == "lower_right" else TITLES[self._operation], values)
        if edit.levels > 1:
            title = Message(BY_LEVELS, {"repair": title, "levels": edit.levels})
        if self._new_label:
            title = Message(WITH_LABEL, {"repair": title, "found": found, "usual": self._new_label})
        return Fix(title, edit._replace(label=self._new_label))

    def _edit(self) -> Edit:
        if self._operation == UNWRAP:
            return Edit("unwrap")
        width, levels = len(self._run), int(self._repair["levels"])
        if self._operation == WRAP:
            return Edit("wrap", width=width, text=self._of.labels[self._target_label])
        if self._operation == RAISE:
            return Edit("raise", width=width, levels=levels)
        return Edit("lower_left" if self._repair["edge"] == RIGHT_EDGE else "lower_right", width=width, levels=levels)

    def phrases_before(self) -> list[Phrase]:
        return [Phrase.at(self._of, node) for node in dict.fromkeys((self._mother, self._target))]

    def phrases_after(self) -> list[Phrase]:
        mother, target = Phrase.at(self._of, self._mother), Phrase.at(self._of, self._target)
        moved = [each for each in mother.daughters if self._run[0] <= each.node <= self._run[-1]]
        left = [each for each in mother.daughters if each not in moved]
        if self._new_label:
            moved[0] = moved[0]._replace(label=int(self._repair["new_label"]))
        if self._operation == WRAP:
            new = Daughter(self._run[0], self._target_label, word=0)
            return [_with(mother, [*left, new]), Phrase(self._target_label, mother.label, moved)]
        if self._operation == UNWRAP:
            return [_with(target, [*(each for each in target.daughters if each.node != self._mother), *moved])]
        if self._operation == RAISE and self._repair["edge"] != RIGHT_EDGE:  # it goes before the phrase that held it
            holder = max(each.node for each in target.daughters if each.node <= self._mother)
            moved = [each._replace(node=holder) for each in moved]
        return [_with(mother, left), _with(target, [*moved, *target.daughters])]


def _with(phrase: Phrase, daughters: list[Daughter]) -> Phrase:
    """Nodes are numbered in reading order, which thus is the order of sisters."""
    return phrase._replace(daughters=sorted(daughters, key=lambda each: each.node))
