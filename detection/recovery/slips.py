"""Mend the nodes that are ill-formed in themselves: a lost space, a stray character, a bracket next to a label."""

import re
from collections.abc import Iterator

from detection import limits
from detection.messages import Message, _
from detection.recovery.drafts import SLIP, Change, Draft, quoted
from detection.recovery.grammar import Grammar
from detection.recovery.model import Model
from detection.treebank.brackets import PIECE, left_open
from detection.treebank.labels import WRAPPER, category

ADD_OPENING = _("Add an opening bracket before “{text}”")
ADD_CLOSING = _("Add a closing bracket after “{text}”")
DROP_OPENING = _("Remove an opening bracket before “{text}”")
DROP_CLOSING = _("Remove a closing bracket after “{text}”")
ADD_SPACE = _("Put a space between “{label}” and “{word}”")
DROP_CHARACTER = _("Remove the stray character “{text}”")
ADD_TAG = _("Tag the loose word “{word}” as {label}")

MOST_SLIPS = 4  # in one text
MOST_DRAFTS = 12
MOST_TAGS = 3  # tried for a word that has none
LOOSE = re.compile(r"[^\s()](?:[^()]*[^\s()])?")
INK = re.compile(r"[^\s()]+")


def well_formed_drafts(text: str, model: Model) -> list[Draft]:
    """Return the readings of a text in which every node is sound, though the brackets may not balance."""
    drafts, sound = [Draft(text)], []
    for _slips in range(MOST_SLIPS + 1):
        mended = []
        for draft in drafts:
            if faults := _faults(draft.text):
                tried = map(draft.changed, _changes(draft.text, faults[0], model))
                mended += [each for each in tried if len(_faults(each.text)) < len(faults)]
            else:
                sound.append(draft)
        drafts = _likeliest(mended)
    for draft in sound[:1]:  # these slips leave every node sound, and show only in the count of brackets
        sound += map(draft.changed, _for_the_wrapper(draft.text, model))
        if left_open(draft.text) < 0:
            sound += map(draft.changed, _hidden_openings(draft.text, model.grammar))
    return _likeliest(sound)


def _likeliest(drafts: list[Draft]) -> list[Draft]:
    """Count each bracket that is still out of balance as one more slip."""
    drafts = sorted(drafts, key=lambda draft: -draft.log_prior - SLIP * abs(left_open(draft.text)))
    return drafts[:MOST_DRAFTS]


def _faults(text: str) -> list[re.Match[str]]:
    """Find the text outside any node, and the pieces that are no wrapper, no phrase and no tagged word."""
    faults = list(LOOSE.finditer(text.partition("(")[0]))
    for piece in PIECE.finditer(text):
        is_wrapper = piece.start() == text.find("(") and not piece["tail"]
        if bool(piece["word"]) != (")" in piece["tail"]) or not (piece["label"] or is_wrapper):
            faults.append(piece)
        faults += LOOSE.finditer(text, *piece.span("tail"))
    return faults


def _changes(text: str, fault: re.Match[str], model: Model) -> Iterator[Change]:
    if fault.re is LOOSE:
        yield from _for_loose_text(text, fault, model)
    elif not fault["label"]:
        is_word = fault["tail"] and not text[: fault.start()].rstrip().endswith(")")  # as in `(PU ()`
        if not is_word:
            yield _without_opening(text, fault.start())
    elif word := LOOSE.match(text, fault.start("word")):  # a word and daughters
        is_tag, is_phrase = model.grammar.is_tag(fault["label"]), model.grammar.is_phrase_label(fault["label"])
        if is_tag or not is_phrase:
            yield Change(word.end(), word.end(), ")", Message(ADD_CLOSING, {"text": quoted(word[0])}))
        if is_phrase or not is_tag:
            yield from _for_loose_text(text, word, model)
    else:  # neither
        yield from _with_space(fault, model.grammar)
        if left_open(text) < 0:
            yield _without_closing(text, fault.start("tail"))
        if left_open(text) > 0 and not model.grammar.is_tag(fault["label"]):
            yield _without_opening(text, fault.start())


def _for_loose_text(text: str, loose: re.Match[str], model: Model) -> Iterator[Change]:
    """Text outside a leaf is a node that lost its opening bracket, a stray character, or a word without a tag."""
    start, end = loose.span()
    label, *word = loose[0].split(None, 1)
    is_closed = text[end:].lstrip().startswith(")")
    if model.grammar.is_tag(label) and word:
        yield _with_opening(text, start)
        return
    if not word and not is_closed and model.grammar.is_phrase_label(label):
        yield _with_opening(text, start)
    if len(loose[0]) == 1 and not _is_word(text, loose, model):
        title = Message(DROP_CHARACTER, {"text": loose[0]})
        yield Change(start, end, "", title, SLIP + model.lexicon.log_probability(loose[0]))
    if model.lexicon.could_be_word(loose[0]) or len(loose[0].split()) == 1:
        for tag in model.lexicon.likely_tags(loose[0])[:MOST_TAGS]:
            title = Message(ADD_TAG, {"word": quoted(loose[0]), "label": tag})
            leaf = f"({tag} {loose[0]}" if is_closed and left_open(text) < 0 else f"({tag} {loose[0]})"
            yield Change(start, end, leaf, title, 2 * SLIP)
    before = text[:start].rstrip()
    if before.endswith(")") and is_closed and left_open(text) < 0:
        yield _without_closing(text, len(before) - 1)


def _is_word(text: str, loose: re.Match[str], model: Model) -> bool:
    """A letter that stands apart, and that the corpus has as a word, is never taken for a stray character."""
    return loose[0].isalnum() and loose[0] in model.lexicon and text[: loose.start()][-1:].isspace()


def _with_space(piece: re.Match[str], grammar: Grammar) -> Iterator[Change]:
    """Split `(Nnhà)` after each tag that it begins with. Punctuation may be its own tag, as in `(;;)`."""
    glued = piece["label"]
    if glued[0].isalpha() and (grammar.is_tag(glued) or grammar.is_phrase_label(category(glued))):
        return  # `(VP)` has lost its daughters, and is not the verb "P"
    for cut in range(1, min(len(glued), limits.LABEL_LENGTH)):
        label, word = glued[:cut], glued[cut:]
        if grammar.is_tag(label) or (label == word and not label.isalnum()):
            place = piece.start("label") + cut
            yield Change(place, place, " ", Message(ADD_SPACE, {"label": label, "word": quoted(word)}))


def _hidden_openings(text: str, grammar: Grammar) -> Iterator[Change]:
    """Find the first daughters that lost their bracket and still read as nodes: `(NP N nhà)`, `(NPN nhà)`."""
    for piece in PIECE.finditer(text):
        label, word = piece["label"], piece["word"].split()
        if len(word) > 1 and grammar.is_phrase_label(label) and grammar.is_tag(word[0]):
            yield _with_opening(text, piece.start("word"))
        is_known = grammar.is_tag if word else grammar.is_phrase_label
        if not is_known(label):
            for cut in range(1, min(len(label), limits.LABEL_LENGTH)):
                if grammar.is_phrase_label(label[:cut]) and is_known(label[cut:]):
                    yield _with_opening(text, piece.start("label") + cut)


def _for_the_wrapper(text: str, model: Model) -> Iterator[Change]:
    """A bracket lost or doubled at the very start takes a wrapper away, or makes one."""
    if model.wrapped and not WRAPPER.match(text) and left_open(text) < 0:
        yield _with_opening(text, len(text) - len(text.removeprefix("(").lstrip()))
    if not model.wrapped and text[1:].lstrip().startswith("(") and left_open(text) > 0:
        yield _without_opening(text, 0)


def _with_opening(text: str, place: int) -> Change:
    return Change(place, place, "(", Message(ADD_OPENING, {"text": _text_after(text, place)}))


def _without_opening(text: str, place: int) -> Change:
    return Change(place, place + 1, "", Message(DROP_OPENING, {"text": _text_after(text, place)}))


def _without_closing(text: str, place: int) -> Change:
    before = INK.findall(text, 0, place)
    return Change(place, place + 1, "", Message(DROP_CLOSING, {"text": quoted(before[-1] if before else "(")}))


def _text_after(text: str, place: int) -> str:
    following = LOOSE.search(text, place)
    return quoted(following[0] if following else text[place + 1 :])
