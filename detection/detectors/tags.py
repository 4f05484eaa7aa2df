"""A word's tag, where the rest of the corpus predicts another."""

from detection.messages import _
from detection.ranking.suspects import Context, Evidence

CONTEXTS = {
    "word": _("“{word}” is tagged {usual} {usual_times}, but {found} {times}."),
    "word mother": _("Under {mother}, “{word}” is tagged {usual} {usual_times}, but {found} {times}."),
    "word mother left right": _(
        "Under {mother}, “{word}” {place} is tagged {usual} {usual_times}, but {found} {times}."
    ),
    "mother left right": _("Under {mother}, a word {place} is tagged {usual} {usual_times}, but {found} {times}."),
    "word looks": "",
    "word mother_category": "",
    "word mother grandmother": "",
    "word tag_before": "",
    "word tag_after": "",
    "mother sisters": "",
    "mother before": "",
    "mother after": "",
    "mother governor": "",
    "long_ending looks mother_category": "",
    "ending looks mother": "",
    "ending tag_before tag_after": "",
}
EVIDENCE = Evidence("tag", _("Word tags in context"), [Context("tag", *each) for each in CONTEXTS.items()])
