"""Formats that hold what a bracketed tree cannot, and would be misread as one."""

import re
from collections.abc import Sequence

from detection.messages import Message, _
from detection.treebank.brackets import pieces
from detection.treebank.layouts.between import TREE_START
from detection.treebank.layouts.notation import PHRASE_LABEL, sample_of

NEGRA = _("It is in NEGRA's export format, whose branches may cross. Convert it to continuous brackets first.")
TIGER = _("It is in TIGER-XML, whose branches may cross. Convert it to continuous brackets first.")
CONLL = _("It is in CoNLL-U, which holds dependencies and no phrases.")
QUOTED = _("Its trees are in quotation marks, as a spreadsheet saves them. Save it as plain text without those.")
SIGNS = {
    NEGRA: re.compile(r"\n#(?:BOS[ \t]++\d[^\n]*+\n\S++\s++[^\s(]|FORMAT[ \t]++\d|BOT[ \t]++[A-Z])"),
    TIGER: re.compile(r"<(?:graph\s[^<>]*?root=|terminals>)"),
    CONLL: re.compile(r"\n1(?:\t[^\t\n]*+){9}(?!\t)"),
    QUOTED: re.compile(rf'"(?<=[\n\t,;]"){TREE_START}'),
}
DISCONTINUOUS = _(
    "It has discontinuous brackets, with positions in place of the words' order. Convert it to continuous ones first."
)
UNTAGGED = _("Its words have no tags, as in the Penn Treebank's .prd files. Use the tagged trees, such as .mrg files.")
REASONS = [Message(reason) for reason in (*SIGNS, DISCONTINUOUS, UNTAGGED)]

LEAF = re.compile(r"\([^\s()]++\s++([^\s()][^()]*+)\)")
NUMBERED_WORD = re.compile(r"\d{1,4}=.")
FEWEST_POSITIONS = 3  # that are bare numbers, since `(M 1) (M 2)` is a phrase like any other
WORDS_UNDER_PHRASE = re.compile(r"\((?:NP|VP|PP)[^\s()]*+\s++[^\s(*0]")
TAGGED_MORPHEME = re.compile(r"/[A-Z]")  # as in Sejong's `(NP 책/NNG)`


def format_of_text(text: str) -> Message | None:
    lines = "\n" + text
    return next((Message(reason) for reason, sign in SIGNS.items() if sign.search(lines)), None)


def format_of_trees(texts: Sequence[str]) -> Message | None:
    """Each test first takes a quick look, because a corpus can have thousands of files."""
    sample = sample_of(texts)
    if 2 * sum(map(_has_positions_for_words, sample)) > len(sample):
        return Message(DISCONTINUOUS)
    if any(map(WORDS_UNDER_PHRASE.search, sample)) and sum(map(_vote_for_untagged, sample)) > 0:
        return Message(UNTAGGED)
    return None


def _has_positions_for_words(text: str) -> bool:
    """The words are `0=a 2=c 1=b`, or `0 2 1` with the text after the tree."""
    first = LEAF.search(text)
    if not first or not first[1][0].isdigit():
        return False
    words = LEAF.findall(text)
    if all(map(NUMBERED_WORD.match, words)):
        return True
    counts = ([str(lowest + step) for step in range(len(words))] for lowest in (0, 1))
    return len(words) >= FEWEST_POSITIONS and sorted(words) in map(sorted, counts)


def _vote_for_untagged(text: str) -> int:
    """Return 1 for a tree whose words stand under phrases, -1 for one with tagged words, and 0 if it does not show."""
    nodes = [(node.label, node.word, node.tail) for node in pieces(text) if node.word and node.word[0] != "*"]
    loose = sum(")" not in tail or bool(tail.replace(")", "").strip()) for _label, _word, tail in nodes)
    under_phrases = [
        word for label, word, _tail in nodes if PHRASE_LABEL.match(label) and not TAGGED_MORPHEME.search(word)
    ]
    if 2 * len(under_phrases) > len(nodes):
        return int(loose > 0 or any(" " in word for word in under_phrases))
    if 2 * loose > len(nodes) > 1:
        return 1
    return -1 if len(nodes) > 1 else 0
