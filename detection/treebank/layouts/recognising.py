"""Tell a treebank file, even one in the wrong encoding, from notes, patches and pictures."""

import re
from pathlib import PurePosixPath

import webencodings

from detection.messages import Message, _
from detection.treebank.archives import File, is_clutter
from detection.treebank.layouts.between import IDENTIFIER, TREE_START
from detection.treebank.layouts.unsupported import format_of_text

NO_TREES = Message(_("It holds no bracketed trees."))
LEFTOVER = Message(_("By its name, it is a patch, a backup or a hidden file."))
DOCUMENTATION = Message(_("By its name, it is documentation."))
PACKED = Message(_("It is packed in a way that is not read. Use zip, tar or gzip."))

OTHER_ARCHIVES = {".xz", ".bz2", ".zst", ".7z", ".rar"}
TREE_SUFFIXES = {".prd", ".mrg", ".psd", ".tree", ".ptb"}
PROSE = re.compile(r"(readme|licen[cs]e|copying)(\.\w+)?|.*\.(md|rst|pdf|docx?|xlsx?|html?|py)", re.IGNORECASE)
LEFTOVERS = (".patch", ".diff", ".rej", ".orig", ".bak", "~")  # patches and backups, which repeat other files' trees
TREE_LINE = re.compile(rf"(?:(?:^|[\r\n])(?:{IDENTIFIER})?|>)[ \t\xa0]*+{TREE_START}")
TAGGED_WORD = re.compile(r"\([A-Za-z][!-'*-~]*+\s*+\([A-Za-z][!-'*-~]*+ [^()\r\n]++\)\s*+[()]")  # as in `(NP (N a))`
CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f]")
CONTROLS_PER_BRACKET = 4  # compressed data has 13, and UTF-16 trees that are read as UTF-8 have under 1
START = 50_000  # bytes, in which a format shows itself
PHOTOSHOP = b"8BPS"  # how its pictures start, which share `.psd` with CorpusSearch


def reason_to_pass_over(file: File, encoding: str) -> Message | None:
    """Return None for a file that is to be read as trees."""
    path = PurePosixPath(file.name)
    is_named_as_trees = path.suffix.lower() in TREE_SUFFIXES
    if is_clutter(file.name) or path.name.lower().endswith(LEFTOVERS):
        return LEFTOVER
    if PROSE.fullmatch(path.name) and not is_named_as_trees:
        return DOCUMENTATION
    if path.suffix.lower() in OTHER_ARCHIVES:
        return PACKED
    if file.content.startswith(PHOTOSHOP):
        return NO_TREES
    if reason := format_of_text(webencodings.decode(file.content[:START], encoding)[0]):
        return reason
    if is_named_as_trees:
        return None
    text = webencodings.decode(file.content, encoding)[0]
    return None if _shows_trees(text) else format_of_text(text) or NO_TREES


def hides_trees(file: File, encoding: str) -> bool:
    """UTF-16 accepts almost any bytes. That it is the wrong encoding shows only in that the trees are gone."""
    if not webencodings.lookup(encoding).name.startswith("utf-16") or reason_to_pass_over(file, "utf-8"):
        return False
    as_utf8, as_named = (webencodings.decode(file.content, each)[0] for each in ("utf-8", encoding))
    return _shows_trees(as_utf8) and not _shows_trees(as_named)


def _shows_trees(decoded: str) -> bool:
    """A picture's bytes can look like the start of a tree by chance, so what may not be text needs more evidence."""
    text = decoded.replace("\0", "")
    if not TREE_LINE.search(text):
        return False
    controls = len(text) - len(CONTROL.sub("", text))
    if controls > CONTROLS_PER_BRACKET * (text.count("(") + text.count(")")):
        return False
    return "\0" not in decoded or bool(TAGGED_WORD.search(text))
