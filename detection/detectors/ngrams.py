"""Variation n-grams (Dickinson and Meurers 2003): the same words, annotated differently."""

from detection.messages import _
from detection.ranking.suspects import Context, Evidence

BESIDE = _("“{word}” {place} is tagged {usual} {usual_times}, but {found} {times}.")
CONTEXTS = [
    Context("tag", "word before", BESIDE),
    Context("tag", "word after", BESIDE),
    Context("tag", "word before after"),
    Context("label", "text categories", _("The phrase “{text}” is {usual} {usual_times}, but {found} {times}.")),
    Context(
        "label",
        "text categories mother",
        _("Under {mother}, the phrase “{text}” is {usual} {usual_times}, but {found} {times}."),
    ),
    Context("label", "text categories before after"),
]
EVIDENCE = Evidence("ngram", _("Variation n-grams"), CONTEXTS)
