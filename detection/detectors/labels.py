"""A phrase's label or function tag, where its place and its words predict another."""

from detection.messages import _
from detection.ranking.suspects import Context, Evidence

CONTEXTS = {
    "first mother": _(
        "Under {mother}, a phrase that begins with {first} is {usual} {usual_times}, but {found} {times}."
    ),
    "mother left right": _("Under {mother}, a phrase {place} is {usual} {usual_times}, but {found} {times}."),
    "head_word mother left": "",
    "head_word head_tag": "",
    "head_word mother_category first": "",
    "last mother": "",
    "first last mother_category": "",
    "mother sisters": "",
    "mother sister_phrases head_tag": "",
    "governor head_tag mother_category": "",
    "governor head_word": "",
    "last_word first mother_category": "",
    "before first": "",
}
EVIDENCE = Evidence("label", _("Phrase labels in context"), [Context("label", *each) for each in CONTEXTS.items()])
