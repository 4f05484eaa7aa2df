"""Compare typed text with the names of flags and files. Databases differ in how they fold case, so none does."""

import re
import unicodedata
from functools import reduce
from operator import or_

import regex
from django.db.models import Case, Expression, F, Q, TextField, Value, When
from django.db.models.functions import Concat, Replace, StrIndex, Substr
from django.db.models.lookups import GreaterThan

from detection.treebank.labels import fold

RULE = "finding__flag__rule"
EMPTY_ELEMENT = re.compile(r"\*\w+\*")
NO_MARK_FOLLOWS = "(?![\u0300-\u036f])"  # or else `a` would match the start of a decomposed `à`

# A flag's name has its words folded: before the colon of `bằng: A-H ⇒ E-H /PP`, or all of `xe | đạp ⇒ xe đạp`.
WORDS_OF_RULE = Case(
    When(finding__detector="word", then=F(RULE)),
    default=Replace(Substr(RULE, 1, StrIndex(RULE, Value(": "))), Value(":"), Value("")),
    output_field=TextField(),
)


def with_arrows(typed: str) -> str:
    return typed.replace("->", "→").replace("=>", "⇒")


def rule_spellings(typed: str) -> set[str]:
    """Return the ways in which a flag's name may write this text. Labels keep their case."""
    rule = with_arrows(typed)
    word, colon, labels = rule.partition(":")
    spellings = {typed, rule, EMPTY_ELEMENT.sub(lambda found: found[0].lower(), rule)}
    if colon and not word.endswith(" "):  # after a space, a colon is a label
        spellings.add(fold(word) + colon + labels)
    return {unicodedata.normalize(form, each) for each in spellings for form in ("NFC", "NFD")} | {typed}


def rule_contains(typed: str) -> Q:
    """Text that may be a label must be whole words to match in another case: `PP` does not find “apple”."""
    found = [_contains(F(RULE), each) for each in sorted(rule_spellings(typed))]
    words = fold(with_arrows(typed))
    if words != with_arrows(typed):
        edge = " " if typed.isascii() else ""
        spaced = Concat(Value(" "), WORDS_OF_RULE, Value(" "), output_field=TextField())
        found.append(_contains(F(RULE), words) & _contains(spaced, edge + words + edge))  # the first is the quicker
    return reduce(or_, found)


def _contains(text: Expression | F, part: str) -> Q:
    """Django's `contains` ignores case on SQLite, and `Np` is not `NP`."""
    return Q(GreaterThan(StrIndex(text, Value(part)), 0))


def name_pattern(typed: str) -> str:
    """Return a regular expression, for any database, that matches this text in any case and however it is composed."""
    return "".join(map(_letter_pattern, regex.findall(r"\X", typed))) + NO_MARK_FOLLOWS


def _letter_pattern(letter: str) -> str:
    forms = {letter}
    for cased in (letter, letter.lower(), letter.upper()):
        decomposed = unicodedata.normalize("NFD", cased)
        forms |= {decomposed, unicodedata.normalize("NFC", cased)}
        for mark in filter(unicodedata.combining, decomposed):  # one mark apart, as Windows types Vietnamese tones
            forms.add(unicodedata.normalize("NFC", decomposed.replace(mark, "", 1)) + mark)
    return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"
