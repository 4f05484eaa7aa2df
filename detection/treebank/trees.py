"""Single trees, as `nltk.Tree`. A tree always has its wrapper, so its top phrase is `tree[0]`."""

from collections.abc import Iterable, Iterator

from nltk import Tree

from detection.messages import Located, Refusal, _
from detection.treebank.forest import Forest, Path
from detection.treebank.labels import is_empty
from detection.treebank.reader import read_forest
from detection.treebank.words import words_among


def parse(text: str) -> Tree:
    """Read one bracketed tree. Unlike `Tree.fromstring`, this keeps the spaces inside words."""
    return tree_at(read_forest([text.strip()]), 0)


def tree_at(forest: Forest, sentence: int) -> Tree:
    if problem := forest.problems.get(sentence):
        raise Located(problem.offset, problem.message.template, **problem.message.values)
    nodes = slice(forest.first[sentence], forest.first[sentence + 1])
    columns = (forest.label[nodes].tolist(), forest.raw_word[nodes].tolist(), forest.depth[nodes].tolist())
    line: list[Tree] = []
    for label, word, depth in zip(*columns, strict=True):
        text = forest.raw_words[word]
        line[depth:] = [Tree(forest.labels[label], [text] if text else [])]
        if depth:
            line[depth - 1].append(line[depth])
    return line[0]


def forest_of(trees: Iterable[Tree]) -> Forest:
    return read_forest([one_line(tree) for tree in trees])


def one_line(tree: Tree) -> str:
    inside = " ".join(child if isinstance(child, str) else one_line(child) for child in tree)
    return f"({tree.label()} {inside})"


def holds_word(node: Tree) -> bool:
    return isinstance(node[0], str)


def walk(tree: Tree, path: Path = ()) -> Iterator[tuple[Path, Tree]]:
    """Yield every node with its path, in the order of a forest's nodes."""
    yield path, tree
    if not holds_word(tree):
        for position, daughter in enumerate(tree):
            yield from walk(daughter, (*path, position))


def node_at(tree: Tree, path: Path) -> Tree:
    for step in path:
        if holds_word(tree) or not 0 <= step < len(tree):
            raise Refusal(_("There is no such node in this tree."))
        tree = tree[step]
    return tree


def path_of(tree: Tree, node: Tree) -> Path | None:
    return next((path for path, each in walk(tree) if each is node), None)


def is_empty_element(node: Tree) -> bool:
    return holds_word(node) and is_empty(node.label(), node[0])


def words_of(tree: Tree) -> list[str]:
    """Return the words of a whole tree, wrapper and all."""
    return words_among((node.label(), node[0] if holds_word(node) else "", len(path)) for path, node in walk(tree))
