"""What labels and words are made of."""

import re
import unicodedata
from typing import NamedTuple

WRAPPER = re.compile(r"\(\s*+(?:ROOT|TOP)?\s*+\(")
INDEX = re.compile(r"(?<=[^-=])(?:[-=]\d+)+$")
TONES = "\u0300\u0301\u0303\u0309\u0323"
EARLY_TONE = re.compile(f"(o)([{TONES}])([ae])|(u)([{TONES}])(y)", re.IGNORECASE)
RESPELL = str.maketrans({"_": " ", "\u00d0": "Đ", "ð": "đ"})


class Label(NamedTuple):
    """`NP-SUB-H-1` is the category `NP`, the functions `SUB` and `H`, and the index `-1`."""

    category: str
    functions: tuple[str, ...] = ()
    coindex: str = ""

    @classmethod
    def parse(cls, label: str) -> Label:
        bare = without_index(label)
        head = category(bare)
        return cls(head, tuple(re.split("[-=]", bare[len(head) :])[1:]), label[len(bare) :])

    def __str__(self) -> str:
        return "-".join((self.category, *self.functions)) + self.coindex


def category(label: str) -> str:
    return label.partition("-")[0].partition("=")[0] if label[:1].isalpha() else label


def without_index(label: str) -> str:
    return INDEX.sub("", label)


def is_empty(tag: str, word: str) -> bool:
    """Tell an empty element, such as `*E*` or `*T*-1`, from a word."""
    if word.startswith("*"):
        return word != "*" or tag in ("-NONE-", "NONE") or tag[:2] == "NP"
    return tag == "-NONE-" or (word == "0" and (tag == "C" or tag.startswith("W")))


def respelled(word: str) -> str:
    """Return one spelling for all of a word's: composed or not, `hòa` or `hoà`, space or underscore."""
    word = " ".join(word.translate(RESPELL).split()) or word
    if word.isascii():
        return word
    word = EARLY_TONE.sub(r"\1\4\3\6\2\5", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", word)


def fold(word: str) -> str:
    """Like `respelled`, and blind to case."""
    return word if word.isascii() and word.isalpha() and word.islower() else respelled(word).lower()
