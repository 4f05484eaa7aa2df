"""Put the readings of a mistyped label into a flag, a reason and fixes that agree with each other."""

from detection.findings import Finding, Fix, Flag, Kind, Study
from detection.messages import Message, _
from detection.ranking.links import Patterns, named
from detection.ranking.questions import RELABEL
from detection.treebank.edits import Edit
from detection.treebank.labels import Label, respelled
from detection.treebank.search.pattern import escaped
from detection.treebank.typos.usage import Level, Usage, rejected_part
lazy from detection.treebank.typos.judging import Typo
lazy from detection.treebank.typos.readings import Reader, Reading

MOST_FIXES = 3
WORTH_SUGGESTING = 0.01  # the probability of a reading other than the first

UNKNOWN = _("{found} is not in the tag set and occurs {times}; the nearest legal label, {usual}, occurs {usual_times}.")
UNLIKE_ANY = _("{found} is not in the tag set and occurs {times}.")
NEAR_CONVENTION = _(
    "{found} is not in the tag set and occurs {times}; the nearest label in regular use, {usual}, occurs {usual_times}."
)
REJECTED = _("A lead has rejected the label {rejected}. {found} occurs {times}.")
NEAR_MISS = _("{found} occurs only {times}, and is spelt almost like {usual}, which occurs {usual_times}.")
GLUED_TEXT = _("{found} occurs {times}, and seems to hold the start of the word, “{text}”.")
GLUED_LABELS = _("{found} occurs {times}, and seems to be two labels, {mother} and {usual}.")
ON_WORD = _("{found} is a phrase label, but stands on a word {times}.")
ON_PHRASE = _("{found} is a word tag, but stands on a phrase {times}.")
CHANGE_WORD = _("Change the word to “{word}”, and relabel {found} as {usual}")
OUTSIDE_TAGSET = (UNKNOWN, UNLIKE_ANY, NEAR_CONVENTION, REJECTED)  # the reasons that listing the label makes untrue


def mistyped_labels(study: Study) -> list[Finding]:
    typos, reader = study.typos
    patterns = Patterns(study.features)
    return [_describe(reader, patterns, typo) for typo in typos]


def _describe(reader: Reader, patterns: Patterns, typo: Typo) -> Finding:
    node, level, readings, chance = typo
    usage, typed = reader.usage, reader.features.shown(node)
    if not readings:
        reason = _reason(usage, patterns, typed, level, None)
        return Finding(node, round(chance, 3), Flag("form", f"{typed} ⇒ ?"), reason, kind=Kind.MISTYPED_LABEL)
    best, *others = readings
    # A label that the corpus never uses is no alternative to one that it does.
    others = [each for each in others if readings[each] >= WORTH_SUGGESTING and usage.times(each.label, level)]
    fixes = {fix.edit: fix for fix in (_fix(reader, node, reading) for reading in (best, *others))}
    example = tuple(int(each) for each in usage.nodes[level].get(best.label, ())[:1])
    return Finding(
        node,
        round(chance, 3),
        Flag("form", f"{typed} ⇒ {_shown(best)}" + (f" {best.text}…" if best.text else ""), example),
        _reason(usage, patterns, typed, level, best),
        tuple(fixes.values())[:MOST_FIXES],
        kind=Kind.MISTYPED_LABEL,
    )


def _shown(reading: Reading) -> str:
    return f"[{reading.mother} {reading.label}]" if reading.mother else reading.label + reading.coindex


def _fix(reader: Reader, node: int, reading: Reading) -> Fix:
    forest = reader.forest
    values = {
        "found": reader.features.shown(node),
        "usual": _shown(reading) if reading.mother else named(_shown(reading)),
    }
    labels = f"{reading.mother}({reading.label}" if reading.mother else reading.label
    if reading.text:
        title = Message(CHANGE_WORD, values | {"word": reader.word(node, reading)})
        return Fix(title, Edit("unglue", text=f"{labels} {reading.text}{reader.lexicon.joiner}"))
    if reading.mother:
        return Fix(Message(RELABEL, values), Edit("unglue", text=labels))
    indices = reading.coindex and reading.coindex + Label.parse(forest.labels[forest.label[node]]).coindex
    return Fix(Message(RELABEL, values), Edit("relabel", text=labels + indices))


def _counted(
    usage: Usage, patterns: Patterns, typed: str, level: Level
) -> tuple[dict[str, str | int], dict[str, tuple[str, str]]]:
    """Return the values and links that every reason has."""
    return {"found": typed, "times": usage.times(typed, level)}, {"times": _link(patterns, typed, level)}


def _link(patterns: Patterns, label: str, level: Level) -> tuple[str, str]:
    """Return the search that finds what `Usage.times` counts."""
    exact = respelled(label) == label  # a search for the name `NP_` would find `NP` too
    name = patterns.label(label) if exact else rf"/^{escaped(label)}([-=]\d+)*$/"
    return "pattern", f"{name} {level.value}"


def _reason(usage: Usage, patterns: Patterns, typed: str, level: Level, reading: Reading | None) -> Message:
    values, links = _counted(usage, patterns, typed, level)
    if rejected := rejected_part(usage.tagset, typed):
        return Message(REJECTED, values | {"rejected": rejected}, links)
    if reading is None:
        return Message(UNLIKE_ANY, values, links)
    if usage.other_level(typed, level):
        return Message(ON_WORD if level is Level.WORD else ON_PHRASE, values, links)
    if reading.text:
        return Message(GLUED_TEXT, values | {"text": reading.text}, links)
    if reading.mother:
        return Message(GLUED_LABELS, values | {"mother": reading.mother, "usual": reading.label}, links)
    if not (usual_times := usage.times(reading.label, level)):
        return Message(UNLIKE_ANY, values, links)
    values |= {"usual": reading.label, "usual_times": usual_times}
    links["usual_times"] = _link(patterns, reading.label, level)
    if not usage.has_tagset:
        return Message(NEAR_MISS, values, links)
    return Message(UNKNOWN if usage.tagset.allows(reading.label) else NEAR_CONVENTION, values, links)
