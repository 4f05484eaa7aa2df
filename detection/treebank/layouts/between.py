"""What stands between a file's trees and is no sentence: comments, scores, identifiers and SGML."""

import re

import regex

TREE_START = r"\(\s*+[^\s()]*+\s*+\("
COMMENT = re.compile(r"/(~?)\*(?:(?!/~?\*).)*?\*\1/", re.DOTALL)

NUMBER = r"(?:[A-Za-z_-]++ ?[:=][ \t]*+)?[-+]?(?:\d++(?:[.,]\d++)?(?:[eE][-+]?\d++)?|inf(?:inity)?\b|nan\b)"
SCORES = rf"(?i:{NUMBER}(?:[ \t,;]++{NUMBER})*+)[ \t]*+(?=\n)"
WITH_DIGIT = r"(?=[^\s()<]*?\d)[^\s()<]++"
IDENTIFIER = rf"{WITH_DIGIT}(?:[ \t]++(?={TREE_START})|\t++)|[^\s()<][^()\t\n]*+(?:\t[^()\t\n]*+)++(?={TREE_START})"
LINES = (
    r"(?:[#;]|%%|//|\*x\*)(?![ \t]*+\))[^\n]*+",  # a comment or a banner, but not a word that starts its line
    SCORES,
    rf"\d++[ \t]++[^\s()]++[ \t]*+(?=\n{SCORES})",  # a count of parses and a sentence's name, above a score
    rf"{WITH_DIGIT}[ \t]*+(?=\n[ \t]*+\()",  # an identifier on a line of its own
)
LINE = re.compile(rf"\n(?![\s(<])(?:{'|'.join(LINES)}|(?P<before_tree>{IDENTIFIER}))")

LONGEST_ELEMENT = 2000  # characters
NO_FRAME = r"(?!/?[sS][ \t>])"
END_OF_WORD = r"[^()<\n]*+\)[^<\n]*+\n"
TAG = rf"[A-Za-z/?!][^<>]{{0,{LONGEST_ELEMENT}}}+>(?!{END_OF_WORD})"  # after its `<`
TEXT_OF_ELEMENT = rf"(?:(?!{TREE_START})[^<]){{0,{LONGEST_ELEMENT}}}+(?=</{NO_FRAME})"
REST_OF_LINE = rf"(?:(?!{TREE_START})[^<\n])*+"
MARKUP = rf"(?:(?!/){TAG}{TEXT_OF_ELEMENT}|{TAG}{REST_OF_LINE})"
SGML = regex.compile(rf"<{NO_FRAME}(?<=(?:\n|</[sS]>)[ \t]*<){MARKUP}(?:<{NO_FRAME}{MARKUP})*+(?P<before_tree>(?=\())?")
END_TAG_AFTER_TREE = re.compile(r"</(?:(?<=\)</)|(?<=\) </))(?![sS]>)[\w:-]++>(?=[ \t]*+[\n<])")


def blanked(text: str) -> str:
    """Return the text with spaces for all that is no sentence. A tree that follows such text starts a line."""
    text = LINE.sub(_blank, COMMENT.sub(_blank_comment, text))
    return END_TAG_AFTER_TREE.sub(_blank, SGML.sub(_blank, text))


def _blank(found: re.Match[str]) -> str:
    spaces = "\n".join(" " * len(line) for line in found[0].split("\n"))
    return spaces[:-1] + "\n" if found.lastgroup == "before_tree" else spaces


def _blank_comment(found: re.Match[str]) -> str:
    """Blank a comment, but not a word that looks like the start of one."""
    before = found.string[max(0, found.start() - 80) : found.start()].rstrip(" \t")
    return _blank(found) if before.endswith(("\n", ")", "/")) else found[0]
