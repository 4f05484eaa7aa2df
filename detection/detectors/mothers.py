"""Mother variation: daughters that nearly always stand under another mother."""

from detection.messages import _
from detection.ranking.suspects import Context, Evidence

CONTEXTS = {
    "daughters": _("A phrase made of {daughters} is {usual} {usual_times}, but {found} {times}."),
    "daughters mother": _(
        "Under {mother}, a phrase made of {daughters} is {usual} {usual_times}, but {found} {times}."
    ),
    "daughters mother left": _(
        "Under {mother}, a phrase made of {daughters} {place} is {usual} {usual_times}, but {found} {times}."
    ),
    "categories mother left right": "",
}
EVIDENCE = Evidence("mother", _("Mother variation"), [Context("label", *each) for each in CONTEXTS.items()])
