"""Formats that hold what a bracketed tree cannot, and would be misread as one."""

import re
from collections.abc import Sequence
from itertools import chain

from detection.messages import Message, _
from detection.treebank.brackets import PIECE
from detection.treebank.labels import category
from detection.treebank.layouts.notation import sample_of

NEGRA = _("It is in NEGRA's export format, whose branches may cross. Convert it to continuous brackets first.")
TIGER = _("It is in TIGER-XML, whose branches may cross. Convert it to continuous brackets first.")
CONLL = _("It is in CoNLL-U, which holds dependencies and no phrases.")
WITHOUT_BRACKETS = {  # each with its sign
    NEGRA: re.compile(r"\n#(?:BOS[ \t]++\d[^\n]*+\n\S++\s++[^\s(]|FORMAT[ \t]++\d|BOT[ \t]++[A-Z])"),
    TIGER: re.compile(r"<(?:graph\s[^<>]*?root=|terminals>)"),
    CONLL: re.compile(r"\n1(?:\t[^\t\n]*+){9}(?!\t)"),
}
DISCONTINUOUS = _(
    "It has discontinuous brackets, with positions in place of the words' order. Convert it to continuous ones first."
)
UNTAGGED = _("Its words have no tags, as in the Penn Treebank's .prd files. Use the tagged trees, such as .mrg files.")
REASONS = [Message(reason) for reason in (*WITHOUT_BRACKETS, DISCONTINUOUS, UNTAGGED)]

POSITION = re.compile(r"\d{1,4}(?==|$)")
PHRASE_LABEL = re.compile(r"(?:WH)?(?:NP|VP|PP|AP|ADJP|ADVP)|QP|PRT|NX|NAC|CONJP|INTJ|LST|FRAG|S|SBAR|SBARQ|SQ|SINV")
TAGGED_MORPHEME = re.compile(r"/[A-Z]")  # as in Sejong's `(NP 책/NNG)`
MOST = 0.8  # of a sample's words
ENOUGH_TAGS = 5  # a lead that ends the count, which is made for each of thousands of files


def format_without_brackets(text: str) -> Message | None:
    lines = "\n" + text
    return next((Message(reason) for reason, sign in WITHOUT_BRACKETS.items() if sign.search(lines)), None)


def format_with_brackets(texts: Sequence[str]) -> Message | None:
    sample = sample_of(texts)
    if 2 * sum(map(_has_positions_for_words, sample)) > len(sample):
        return Message(DISCONTINUOUS)
    return Message(UNTAGGED) if _has_phrases_for_tags(sample) else None


def _has_positions_for_words(text: str) -> bool:
    """The words are `0=a 2=c 1=b`, or `0 2 1` with the text after the tree."""
    positions = []
    for piece in PIECE.finditer(text):
        if piece["word"]:
            if not (position := POSITION.match(piece["word"])):
                return False
            positions.append(int(position[0]))
    count = len(positions)
    return bool(positions) and (
        sorted(positions) == list(range(count)) or (count > 1 and sorted(positions) == list(range(1, count + 1)))
    )


def _has_phrases_for_tags(sample: Sequence[str]) -> bool:
    """Nearly all words stand straight under a phrase's label, and some of them stand there with others."""
    under_phrases, under_tags, has_company = 0, 0, False
    for piece in chain.from_iterable(map(PIECE.finditer, sample)):
        if not (word := piece["word"]):
            continue
        if PHRASE_LABEL.fullmatch(category(piece["label"])) and not TAGGED_MORPHEME.search(word):
            under_phrases += 1
            has_company |= " " in word or ")" not in piece["tail"]
        else:
            under_tags += 1
        if under_tags > under_phrases + ENOUGH_TAGS:
            return False
    return has_company and under_phrases > MOST * (under_phrases + under_tags)
