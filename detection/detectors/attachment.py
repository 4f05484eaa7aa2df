"""A node that is far likelier one level up or down, or with a bracket more or less around it."""

from detection.messages import _
from detection.ranking.questions import Context
from detection.ranking.queue import Evidence

LEVELS = _("Under {mother}, {label} ends {low} {low_times}, and follows it as a sister {high_times}.")
BRACKETS = _("Under {mother}, the corpus has {usual} {usual_times}, but {found} {times}.")
ATTACHMENT = [
    "label low",
    "label low neighbour",
    "label low high neighbour",
    "label low high neighbour next",
    "label low high neighbour low_first",
    "label low high low_left",
    "label low high low_word",
    "label low high head_word",
    "label low high head_tag",
    "label low high before",
    "label low head_word before",
    "categories",
]
BRACKET = ["left", "right", "left right", "head_word", "head_word left right", "sisters", "before", "after"]
CONTEXTS = [
    Context("attachment", "label low high", LEVELS),
    *(Context("attachment", features) for features in ATTACHMENT),
    Context("bracket", "label mother", BRACKETS),
    *(Context("bracket", f"label mother {features}") for features in BRACKET),
]
EVIDENCE = Evidence("attachment", _("Attachment and brackets"), CONTEXTS)
