"""All that the triage screen shows of an occurrence, gathered in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from string import Formatter
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext
from nltk import Tree

from detection.messages import Message, Refusal
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.forest import Forest, Path
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.trees import one_line, tree_at
from vtbreview.accounts.models import User
from vtbreview.corpora.comparing import compared
from vtbreview.corpora.models import Sentence
from vtbreview.review import states, verdicts
from vtbreview.review.models import SAMPLE, Note, Occurrence, State

Item = dict[str, Any]


def items(ids: Sequence[int], user: User) -> list[Item]:
    by_id = Occurrence.objects.select_related("flag", "sentence__file").in_bulk(ids)
    occurrences = [by_id[pk] for pk in ids]
    examples = Sentence.objects.in_bulk({pk for each in occurrences for pk, _version, _node in each.flag.usual})
    forest = read_forest([each.sentence.text for each in occurrences] + [each.text for each in examples.values()])
    example_at = {(each.pk, each.version): i for i, each in enumerate(examples.values(), len(occurrences))}
    said = states.standing(ids)
    threads: dict[int, list[Note]] = defaultdict(list)
    notes = Note.objects.filter(Q(author=user) | ~verdicts.BLIND, occurrence__in=ids)  # here leads review blind too
    for note in notes.select_related("author"):
        threads[note.occurrence_id].append(note)
    sisters: dict[int, list[int]] = defaultdict(list)
    flags = {each.flag_id for each in occurrences}
    same_flag = Occurrence.objects.filter(flag__in=flags).exclude(state__in=[State.WITHDRAWN, State.RESERVE])
    for flag, pk in same_flag.order_by("id").values_list("flag", "id"):
        sisters[flag].append(pk)

    def item(i: int, occurrence: Occurrence) -> Item:
        family = sisters[occurrence.flag_id]
        mine = [verdict for verdict in said[occurrence.pk] if verdict.author_id == user.pk and not verdict.final]
        usual = [(example_at.get((pk, version)), node) for pk, version, node in occurrence.flag.usual]
        path = (
            None
            if occurrence.corrected or occurrence.source.startswith(SAMPLE)
            else forest.key_paths(i).get(occurrence.key)
        )
        return {
            "occurrence": occurrence,
            "sentence": occurrence.sentence,
            "tree": outline(forest, i),
            "words": forest.leaves(i),
            "path": path,
            "fixes": _previewed(occurrence, tree_at(forest, i), path) if path else [],
            "reason": _linked(Message(*occurrence.reason)),
            "example": family.index(occurrence.pk) + 1 if occurrence.pk in family else 1,
            "examples": len(family) or 1,
            "usual": [_example(forest, sentence, node) for sentence, node in usual if sentence is not None],
            "verdict": mine[0].kind if mine else None,
            "notes": threads[occurrence.pk],
        }

    return [item(i, occurrence) for i, occurrence in enumerate(occurrences)]


def _previewed(occurrence: Occurrence, tree: Tree, path: Path) -> list[Item]:
    """Return the suggestions that still apply, each with the tree that it gives."""
    previews = []
    for title, (op, _path, width, text, _target) in occurrence.fixes:
        with suppress(Refusal):
            fixed = one_line(apply(tree, Edit(op, path, width, text))[0])
            previews.append({"title": Message(*title).text(gettext), "text": fixed})
    pairs = compared([(occurrence.sentence.text, preview["text"]) for preview in previews]) if previews else []
    return [preview | {"tree": pair["after"]} for preview, pair in zip(previews, pairs, strict=True)]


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
