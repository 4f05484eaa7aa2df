"""Find what a file calls each of its sentences: before the tree, in its frame, in a comment, or inside it."""

import re
from collections.abc import Sequence

from detection.treebank.brackets import left_open
from detection.treebank.labels import WRAPPER
from detection.treebank.layouts.sentences import Place

LONGEST = 200  # characters; anything longer is prose, and would not fit a database's index
COMMENT_MARKS = ("#", ";", "%", "/*")

# A first column before a tab, or else a lone token. Markup, comments and a parser's log probability are neither.
FIRST_COLUMN = re.compile(r"(?!<|#\D|[;%]|/\*|-\d|-(?i:inf))(?:([^\t()]++)\t|([^\s()]+?)[,;:]?\s*+$)")
# A lone token with a digit, which is no score.
LONE_NAME = re.compile(r"(?![<#;%]|/[*/]|-\d|\d++[.,]\d++\s*+$)(?=\S*?\d)([^\s()=]++)\s*+")
NEXT_COLUMN = re.compile(r"\t([^\t\r\n]++)")
PARSES_AND_NAME = re.compile(r"\d++[ \t]++([^\s()]++)\s*+")  # a parser's line above its scores
COLUMN_IN_SENTENCE = re.compile(r"[^\s()]++\t++(?=\()")  # version 0.1.0 took it for the start of the sentence
FRAME_ID = re.compile(
    r"""<(?:s|su|seg|segment|sent|sentence|tree)\s(?:[^<>]*?[\s:])?id\s*+=\s*+(?:"([^"<>]*+)"|'([^'<>]*+)'|([^\s<>]++))""",
    re.IGNORECASE,
)
COMMENT_ID = re.compile(r"(?:[#;%]++|/\*)\s*+(?:sent(?:ence)?[-_ ]?)?id\s*+[=:](.*?)(?:\*/|$)", re.IGNORECASE)
ID_NODE = re.compile(r"\(ID\s++([^()]++)\)")
LAST_ID_NODE = re.compile(rf"{ID_NODE.pattern}\s*+\)$")
META_NODE = re.compile(r"\(META\s*+((?:\([^()]*+\)\s*+)++)")
META_IDS = (re.compile(r"\(ID-LOCAL\s++([^()]++)\)"), re.compile(r"\(ID-CORPUS\s++([^()]++)\)"))  # the better first


def identifiers(text: str, places: Sequence[Place]) -> list[str]:
    """Return each sentence's identifier, or "" where it has none. The places are in the order of the text."""
    inside = _inside_trees(text, places)
    found, previous_end = [], 0
    for (start, end, _line), in_tree in zip(places, inside, strict=True):
        column = COLUMN_IN_SENTENCE.match(text, start, end)
        before = _before_tree(text[previous_end : column.end() if column else start])
        next_column = NEXT_COLUMN.match(text, end)
        name = before or in_tree or (_name_in(next_column[1]) if next_column else "")
        found.append(" ".join(name.split()) if len(name) <= LONGEST else "")
        previous_end = next_column.end() if next_column else end
    return found


def _before_tree(gap: str) -> str:
    """Read the text between a sentence and the one before it, from the nearest line upwards."""
    if not gap or gap.isspace():
        return ""
    lines = [line.lstrip("\ufeff \t") for line in re.split(r"\r\n?|\n", gap)]
    if column := FIRST_COLUMN.match(lines[-1]):
        return column[1] or column[2]
    if len(lines) > 1 and not lines[-1] and (above := _name_in(lines[-2])):
        return above
    if len(lines) > 2 and lines[-2].startswith("-") and (parses := PARSES_AND_NAME.fullmatch(lines[-3])):
        return parses[1]
    for line in reversed(lines):
        if line.startswith(COMMENT_MARKS):
            if comment := COMMENT_ID.match(line):
                return comment[1]
        elif frame := FRAME_ID.search(line):
            return frame[1] or frame[2] or frame[3] or ""
        elif ")" in line or "</s>" in line.lower():  # all above belongs to another sentence
            break
    return ""


def _name_in(column: str) -> str:
    name = LONE_NAME.fullmatch(column)
    return name[1] if name else ""


def _inside_trees(text: str, places: Sequence[Place]) -> list[str]:
    if "(ID" not in text:
        return [""] * len(places)
    found = [_in_id_node(text[start:end]) or _in_meta_node(text[start:end]) for start, end, _line in places]
    if not any(found):
        return found
    # In a tree with broken brackets, only the rest of the file tells a last `(ID x)` from a word with that tag.
    return [name or _in_last_node(text[start:end]) for name, (start, end, _line) in zip(found, places, strict=True)]


def _in_id_node(tree: str) -> str:
    """Any `ID` but a daughter of the wrapper is a word's tag, as in NIIVTB."""
    depth, position = 0, 0
    for node in ID_NODE.finditer(tree):
        depth += left_open(tree[position : node.start()])
        position = node.start()
        if depth == 1:
            is_balanced = left_open(tree[position:]) == -1
            return node[1] if is_balanced and WRAPPER.match(tree) else ""
    return ""


def _in_meta_node(tree: str) -> str:
    meta = META_NODE.search(tree)
    if not meta or not WRAPPER.match(tree) or left_open(tree[: meta.start()]) != 1:
        return ""
    return next((node[1] for pattern in META_IDS if (node := pattern.search(meta[1]))), "")


def _in_last_node(tree: str) -> str:
    node = LAST_ID_NODE.search(tree)
    return node[1] if node and WRAPPER.match(tree) else ""
