"""How often the first proposed repair restores a damaged tree, and how good the starter trees are."""

import random
import re
from collections.abc import Callable
from itertools import accumulate, pairwise
from pathlib import Path

from nltk import Tree

from benchmarks.common import SHARED
from detection.recovery.model import Model, learn
from detection.recovery.repairs import propose
from detection.treebank import archives, tagset
from detection.treebank.brackets import parts
from detection.treebank.documents import read_documents
from detection.treebank.labels import WRAPPER, category
from detection.treebank.reader import read_forest
from detection.treebank.trees import holds_word, one_line, parse

HELD_OUT = 200  # trees of each corpus, which the model does not see
STRAY = "\\`'~|]x1"
RAGGEDNESS = 3  # columns by which a line may slip, either way


def _replace(text: str, pattern: str, new: str, chance: random.Random) -> str:
    """Replace one match, chosen at random."""
    if matches := list(re.finditer(pattern, text)):
        match = chance.choice(matches)
        return text[: match.start()] + match.expand(new) + text[match.end() :]
    return text


def _several_missing(text: str, chance: random.Random) -> str:
    for _bracket in range(chance.choice([2, 3])):
        text = _replace(text, r"\)", "", chance)
    return text


DAMAGE: dict[str, Callable[[str, random.Random], str]] = {
    "`)` missing at the end": lambda text, chance: re.sub(rf"(\s*\)){{{chance.choice([1, 2])}}}$", "", text),
    "`)` missing anywhere": lambda text, chance: _replace(text, r"\)", "", chance),
    "2 or 3 `)` missing": _several_missing,
    "surplus `)`": lambda text, chance: _replace(text, r"\)", "))", chance),
    "closes too early": lambda text, chance: _replace(text[:-1].rstrip(), r"\)(?=\s*\()", "))", chance),
    "surplus `(`": lambda text, chance: _replace(text, r"\(", "((", chance),
    "`(` missing": lambda text, chance: _replace(text, r"\(", "", chance),
    "lost space": lambda text, chance: _replace(text, r"(\([^\s()]+) (?=[^\s()]+\))", r"\1", chance),
    "stray character": lambda text, chance: _replace(
        text, r"\)", ")" + chance.choice(STRAY).replace("\\", r"\\"), chance
    ),
}


def _indented(node: Tree, column: int = 0) -> str:
    if holds_word(node):
        return one_line(node)
    column += len(node.label()) + 2
    return f"({node.label()} " + f"\n{' ' * column}".join(_indented(daughter, column) for daughter in node) + ")"


def _laid_out(text: str, layout: str, chance: random.Random) -> str:
    if layout == "one line":
        return re.sub(r"\s*\n\s*", " ", text)
    if "\n" not in text:
        text = _indented(parse(text) if WRAPPER.match(text) else parse(text)[0])
    if layout == "ragged":
        return re.sub(r"\n( *)", lambda gap: "\n" + " " * (len(gap[1]) + chance.randint(-RAGGEDNESS, RAGGEDNESS)), text)
    return text


def _first_proposal(text: str, model: Model, labels: tagset.Tagset) -> str:
    repairs = propose(text, model, labels)
    return repairs[0].text if repairs else ""


def _restored(texts: list[str], model: Model, labels: tagset.Tagset, chance: random.Random) -> list[str]:
    """Return the share of each kind of damage that is undone. Damage that leaves a tree readable does not count."""
    shares = []
    for damage in DAMAGE.values():
        damaged = [damage(text, chance).strip() for text in texts]
        unreadable = read_forest(damaged).problems
        right = sum(parts(_first_proposal(damaged[i], model, labels)) == parts(texts[i]) for i in unreadable)
        shares.append(f"{right / len(unreadable):.0%}" if unreadable else "–")
    right = 0
    for first, second in pairwise(texts):
        joined = _first_proposal(f"{first}\n{second}", model, labels)
        right += bool(joined) and list(parse(joined)[0]) == [*parse(first), *parse(second)]
    return [*shares, f"{right / (len(texts) - 1):.0%}"]


def _tagged_spans(tree: Tree) -> dict[tuple[int, int], str]:
    """Return each word's tag by its place among the sentence's letters."""
    ends = accumulate((len(word.replace(" ", "")) for word in tree.leaves()), initial=0)
    return {span: category(tag) for span, (_word, tag) in zip(pairwise(ends), tree.pos(), strict=True)}


def _starter_trees(texts: list[str], model: Model, labels: tagset.Tagset) -> None:
    words = proposed = segmented = tagged = 0
    for tree in map(parse, texts):
        starter = _first_proposal(" ".join(tree.leaves()), model, labels)
        gold, found = _tagged_spans(tree), _tagged_spans(parse(starter)) if starter else {}
        words, proposed = words + len(gold), proposed + len(found)
        segmented += len(gold.keys() & found.keys())
        tagged += len(gold.items() & found.items())
    print(f"\nStarter trees, ud-vtb: word F1 {2 * segmented / (words + proposed):.1%}; ", end="")
    print(f"right tags on {tagged / segmented:.1%} of the rightly segmented words, of {words:,} in all", flush=True)


def recovery(folder: Path) -> None:
    print(f"| Corpus | Layout | {' | '.join(DAMAGE)} | two trees |")
    for name in ("craft", "niivtb", "ud-vtb"):
        documents = read_documents(archives.from_paths([SHARED / f"corpora/native/{name}.tar.gz"]))
        texts, chance = [text for document in documents for text in document.texts], random.Random(11)
        forest = read_forest(texts)
        texts = [text for i, text in enumerate(texts) if i not in forest.problems]
        chance.shuffle(texts)
        held_out, model, labels = texts[:HELD_OUT], learn(texts[HELD_OUT:]), tagset.choose(forest)
        for layout in ("indented", "ragged", "one line"):
            shares = _restored([_laid_out(text, layout, chance) for text in held_out], model, labels, chance)
            print(f"| {name} | {layout} | {' | '.join(shares)} |", flush=True)
    _starter_trees(held_out, model, labels)
