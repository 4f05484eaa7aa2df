"""Tell whether the repair of an unreadable sentence keeps its words. Where they are divided does not matter."""

import unicodedata

from detection.recovery.model import Model
from detection.recovery.repairs import LONGEST_TEXT, MOST_BRACKETS, is_plain
from detection.recovery.slips import well_formed_drafts
from detection.treebank.brackets import PIECE, masked, pieces, unmasked
from detection.treebank.labels import is_empty
from detection.treebank.round_brackets import as_typed
from detection.treebank.tagset import Tagset
from detection.treebank.vocabulary import JOINERS


def keeps_words(unreadable: str, repaired: str, model: Model, tagset: Tagset) -> bool:
    """In a broken tree it is not always clear what is a word, so any reading that a repair could start from will do."""
    if is_plain(unreadable):
        leaves = "".join(piece.word for piece in pieces(repaired))  # a `*` or `0` may be text after all
        return _letters(unreadable) in (_letters(_words(repaired, tagset)), _letters(leaves))
    readings = [unreadable]
    if len(unreadable) <= LONGEST_TEXT and unreadable.count("(") <= MOST_BRACKETS:
        readings += [draft.text for draft in well_formed_drafts(unreadable, model)]
    return _letters(_words(repaired, tagset)) in {_letters(_words(text, tagset)) for text in readings}


def _words(text: str, tagset: Tagset) -> str:
    """Return all of a bracketed text that is no bracket, label or empty element. It need not be a readable tree."""
    text = masked(text)
    words = [text.partition("(")[0]]
    for piece in PIECE.finditer(text):
        label, word = piece["label"], piece["word"]
        if piece["tail"] and not word and not tagset.allows(label):  # it has run into its word: `(Nnhà)`
            words.append(label)
        elif not is_empty(label, word):
            words.append(word)
        words.append(piece["tail"])
    return unmasked("".join(words).replace(")", ""))


def _letters(words: str) -> str:
    """Return the characters without joiners, composed, and with round brackets in place of their names."""
    letters = unicodedata.normalize("NFC", JOINERS.sub("", words))
    return as_typed(letters)
