"""All that the triage screen shows of an occurrence, gathered in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from string import Formatter
from typing import Any

from django.utils.translation import gettext

from detection.detectors.form.mistyped import OUTSIDE_TAGSET
from detection.messages import Message
from detection.treebank.forest import Forest
from detection.treebank.labels import Label
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.tagset import OWN, Tagset
from detection.treebank.trees import tree_at
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.review import blindness, threads
from vtbreview.review.suggestions import previewed
from vtbreview.review.summaries import summaries
from vtbreview.scans import tracking
from vtbreview.scans.models import MENDED, Occurrence, State

Item = dict[str, Any]


def items(corpus: Corpus, user: User, ids: Sequence[int], *, reviewing: bool = False) -> list[Item]:
    """With `reviewing`, a lead is as blind as any second reviewer."""
    by_id = Occurrence.objects.select_related("finding__flag", "sentence__file").in_bulk(ids)
    occurrences = [by_id[pk] for pk in ids]
    examples = Sentence.objects.in_bulk({pk for each in occurrences for pk, _version, _node in each.current.flag.usual})
    forest = read_forest([each.sentence.text for each in occurrences] + [each.text for each in examples.values()])
    example_at = {(each.pk, each.version): i for i, each in enumerate(examples.values(), len(occurrences))}
    decided = summaries(corpus, user, occurrences, reviewing=reviewing)
    notes = threads.by_occurrence(blindness.notes_for(corpus, user, reviewing=reviewing).filter(occurrence__in=ids))
    families, as_found = _families(occurrences), tracking.texts_as_found(occurrences)
    tagset = corpus.tagset

    def item(i: int, occurrence: Occurrence) -> Item:
        finding = occurrence.current
        family = families[finding.flag_id]
        usual = [(example_at.get((pk, version)), node) for pk, version, node in finding.flag.usual]
        key = None if occurrence.sample_id else occurrence.key_now
        path = forest.key_paths(i).get(key) if key else None
        mended = occurrence.repair in MENDED
        reason, summary = Message(*finding.reason), decided[occurrence.pk]
        return {
            "occurrence": occurrence,
            "sentence": occurrence.sentence,
            "tree": outline(forest, i),
            "words": forest.leaves(i),
            "path": path,
            "fixes": previewed(occurrence, tree_at(forest, i), path, as_found.get(occurrence.pk))
            if path and not mended
            else [],
            "reason": _linked(reason),
            "example": family.index(occurrence.pk) + 1 if occurrence.pk in family else 1,
            "examples": len(family) or 1,
            "usual": [_example(forest, sentence, node) for sentence, node in usual if sentence is not None],
            "notes": notes[occurrence.pk],
            **summary._asdict(),
            "notices": [*_tagset_notices(reason, tagset), *summary.notices],
        }

    return [item(i, occurrence) for i, occurrence in enumerate(occurrences)]


def _tagset_notices(reason: Message, tagset: Tagset) -> list[str]:
    """A judged flag keeps the reason that it was judged by, which a change to the tag set may have made untrue."""
    if reason.template not in OUTSIDE_TAGSET or tagset.name == OWN:
        return []
    label = reason.values["found"]
    if not _is_listed(Label.parse(label), tagset):
        return []
    return [gettext("{label} is now in the tag set. This flag was raised before it was added.").format(label=label)]


def _is_listed(label: Label, tagset: Tagset) -> bool:
    """Unlike `Tagset.allows`, this fails such slips as `*NP` and `NP-SUB-SUB`, which were flagged under any set."""
    has_category = tagset.is_word_tag(label.category) or tagset.is_phrase_label(label.category)
    repeats = len(set(label.functions)) < len(label.functions)
    return has_category and not repeats and all(name in tagset.functions for name in label.functions)


def _families(occurrences: Sequence[Occurrence]) -> dict[int, list[int]]:
    """Return all the examples of these occurrences' flags."""
    families: dict[int, list[int]] = defaultdict(list)
    same_flag = Occurrence.objects.filter(finding__flag__in={each.current.flag_id for each in occurrences})
    examples = same_flag.exclude(state__in=[State.WITHDRAWN, State.RESERVE, State.EXPLAINED]).order_by("id")
    for flag, pk in examples.values_list("finding__flag", "id"):
        families[flag].append(pk)
    return families


def _example(forest: Forest, sentence: int, node: int) -> dict[str, Any]:
    return {"tree": outline(forest, sentence), "path": forest.path(int(forest.first[sentence]) + node)}


def _linked(reason: Message) -> list[dict[str, str]]:
    """Cut a reason into pieces of text. A count's piece names the search that finds its trees."""
    words, pieces = reason.worded(gettext), []
    for literal, name, _format, _conversion in Formatter().parse(gettext(reason.template)):
        pieces.append({"text": literal})
        if name:
            pieces.append(
                {"text": words[name], **dict(zip(("kind", "query"), reason.links.get(name, ()), strict=False))}
            )
    return [piece for piece in pieces if piece["text"]]
