"""Letters with their marks, which Unicode and the older encodings compose in different ways."""

from functools import cache
from unicodedata import normalize

import regex
import webencodings

from detection.treebank.labels import TONES

LETTER = regex.compile(r"[^\s_]\p{M}*")  # or any other sign in a word, but no joiner


def spelt_for(text: str, encoding: str) -> str:
    """Compose letters as an encoding needs: windows-1258 has no `ệ`, but has `ê` and the tone mark."""
    if _can_hold(encoding, text):
        return text
    respelt = cache(lambda letter: _spelling(letter, encoding))
    return LETTER.sub(lambda letter: respelt(letter[0]), text)


def _spelling(letter: str, encoding: str) -> str:
    """A letter that the encoding has in no form stays as it is."""
    decomposed = normalize("NFD", letter)
    toneless = normalize("NFC", "".join(part for part in decomposed if part not in TONES))
    tones = "".join(part for part in decomposed if part in TONES)
    composed = normalize("NFC", letter)
    forms = (form for form in (letter, composed, toneless + tones) if normalize("NFC", form) == composed)
    return next((form for form in forms if _can_hold(encoding, form)), letter)


def _can_hold(encoding: str, text: str) -> bool:
    try:
        webencodings.encode(text, encoding)
    except UnicodeEncodeError:
        return False
    return True
