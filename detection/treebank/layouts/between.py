"""What stands between a file's trees and is no sentence: comments, scores, identifiers and SGML.

These patterns only tell where sentences lie. What one of them takes for a comment inside a tree stays in that tree.
"""

import re

DEEPEST_INDENT = 80  # characters
TREE_START = r"\(\s*+[^\s()]*+\s*+\("  # `(S (` or `( (`
COMMENT = re.compile(r"/(~?)\*(?:(?!/~?\*).)*?\*\1/", re.DOTALL)  # CorpusSearch's `/* … */` and `/~* … *~/`

NUMBER = r"[-+]?\d++(?:[.,]\d++)?(?:[eE][-+]?\d++)?|-(?i:inf(?:inity)?)|NaN"
SCORE = rf"(?:(?i:[a-z_-]*?(?:score|prob|likelihood|weight|cost)[a-z]*+) ?[:=][ \t]*+)?(?:{NUMBER})"  # `score: -7.5`
SCORES = rf"(?!\d++\t\s*?\n){SCORE}(?:[ \t,;]++{SCORE})*+[ \t]*+(?=\n)"  # `7⇥` is an identifier without its tree
WITH_DIGIT = r"(?=[^\s()<]*?\d)[^\s()<]++"
LINES = (
    r"(?:#(?!\d++\t)|;|%%|//|```|\*x\*)(?!\))[^\n]*+",  # a comment or a banner, but not the word in `;)`
    SCORES,
    rf"\d++[ \t]++[^\s()]++[ \t]*+(?=\n{SCORES})",  # `50 name`: a count of parses and a sentence's name, above a score
    rf"{WITH_DIGIT} *+(?=\n[ \t]*+\()",  # an identifier on a line of its own
)
IDENTIFIERS = (
    rf"[^\s()<](?:[^()\t\n]*+\t)++ *+(?={TREE_START})",  # `any⇥columns⇥(S (`
    rf"{WITH_DIGIT}(?:[ \t]++|(?<=[,;]))(?={TREE_START})",  # `a.7 (S (` and `a.7,(S (`
    rf"{WITH_DIGIT}\t++(?= *+\S)",  # `a.7⇥` before a broken tree or plain text
)
IDENTIFIER = "|".join(IDENTIFIERS)
LINE = re.compile(rf"\n(?![\s(<])(?:{'|'.join(LINES)}|(?P<before_sentence>{IDENTIFIER}))")
COLUMNS_AFTER_TREE = re.compile(r" *+\t[^()\n]*+\s*+")

LONGEST_TAG, LONGEST_HEADER = 2000, 100_000  # characters
NO_FRAME = r"(?!/?[sS][ \t>])"
REST_OF_TAG = rf"[^<>]{{0,{LONGEST_TAG}}}+>"
HAS_ID = r"[^<>\n]*?\s(?i:id)\s*+="
HEADER = r"(?i:[a-z]*?header|head)\b"
TEXT_OF_HEADER = rf"(?:(?!{TREE_START}|</?{HEADER})(?s:.)){{0,{LONGEST_HEADER}}}+"
MARKUPS = (  # each after its `<`
    rf"{HEADER}{REST_OF_TAG}{TEXT_OF_HEADER}</{HEADER}>",  # `<teiHeader>`, with all that is in it
    rf"(?!{HAS_ID})\w{REST_OF_TAG}(?! *+\()[^<\n]*+</{NO_FRAME}[\w:.-]++>",  # `<date>2004</date>`
    r"[A-Z]++>(?! *+\()[^<\n]*+(?=\n)",  # `<DATE> 2004`, which SGML need not close
    rf"(?={HAS_ID}){REST_OF_TAG}",  # `<seg id=7>`, before a sentence of any kind
    rf"[A-Za-z/?!]{REST_OF_TAG}(?=[ \t]*+[<(\n])",  # any other tag, unless it starts a text, as `<unk> ngủ` does
)
MARKUP = rf"(?:{'|'.join(MARKUPS)})[ \t]*+"
SGML = re.compile(rf"<{NO_FRAME}{MARKUP}(?:<{NO_FRAME}{MARKUP})*+(?P<before_sentence>(?=[^\s<]))?")
END_TAGS = re.compile(r"</(?![sS]>)[\w:.-]++>(?=[ \t]*+(?:\n|</))")  # after a sentence, on its line


def blanked(text: str) -> str:
    """Return the text with spaces for all that is no sentence."""
    text = LINE.sub(_blank, COMMENT.sub(_blank_comment, text))
    return END_TAGS.sub(_blank, SGML.sub(_blank_markup, text))


def starts_with_identifier(text: str) -> bool:
    first = LINE.match(text)
    return bool(first and first["before_sentence"])


def _blank(found: re.Match[str]) -> str:
    """A sentence that follows on the same line gets a line of its own, since an indented one continues a tree."""
    spaces = "\n".join(" " * len(line) for line in found[0].split("\n"))
    return spaces if found.groupdict().get("before_sentence") is None else spaces[:-1] + "\n"


def _blank_comment(found: re.Match[str]) -> str:
    """Blank a comment, but not a word that looks like the start of one."""
    return _blank(found) if _before(found).endswith(("\n", ")", "/")) else found[0]


def _blank_markup(found: re.Match[str]) -> str:
    return _blank(found) if _before(found).endswith(("\n", "</s>", "</S>")) else found[0]


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - DEEPEST_INDENT) : found.start()].rstrip(" \t")
