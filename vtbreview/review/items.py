"""All that the triage screen shows of an occurrence, gathered in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from string import Formatter
from typing import Any

from django.utils.translation import gettext
from nltk import Tree

from detection.messages import Message, Refusal
from detection.treebank.difference import Difference, real_words
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.forest import Forest, Path
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.trees import one_line, tree_at
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.review import blindness, threads
from vtbreview.review.summaries import summaries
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
    families = _families(occurrences)

    def item(i: int, occurrence: Occurrence) -> Item:
        finding = occurrence.current
        family = families[finding.flag_id]
        usual = [(example_at.get((pk, version)), node) for pk, version, node in finding.flag.usual]
        key = None if occurrence.sample_id else occurrence.key_now
        path = forest.key_paths(i).get(key) if key else None
        mended = occurrence.repair in MENDED
        return {
            "occurrence": occurrence,
            "sentence": occurrence.sentence,
            "tree": outline(forest, i),
            "words": forest.leaves(i),
            "path": path,
            "fixes": _previewed(occurrence, tree_at(forest, i), path) if path and not mended else [],
            "reason": _linked(Message(*finding.reason)),
            "example": family.index(occurrence.pk) + 1 if occurrence.pk in family else 1,
            "examples": len(family) or 1,
            "usual": [_example(forest, sentence, node) for sentence, node in usual if sentence is not None],
            "notes": notes[occurrence.pk],
            **decided[occurrence.pk]._asdict(),
        }

    return [item(i, occurrence) for i, occurrence in enumerate(occurrences)]


def _families(occurrences: Sequence[Occurrence]) -> dict[int, list[int]]:
    """Return all the examples of these occurrences' flags."""
    families: dict[int, list[int]] = defaultdict(list)
    same_flag = Occurrence.objects.filter(finding__flag__in={each.current.flag_id for each in occurrences})
    examples = same_flag.exclude(state__in=[State.WITHDRAWN, State.RESERVE, State.EXPLAINED]).order_by("id")
    for flag, pk in examples.values_list("finding__flag", "id"):
        families[flag].append(pk)
    return families


def _previewed(occurrence: Occurrence, tree: Tree, path: Path) -> list[Item]:
    """Return the suggestions that still apply, each with the tree that it gives. No two give the same tree."""
    titles: dict[str, str] = {}  # by the text of the tree
    for title, stored in occurrence.current.fixes:
        with suppress(Refusal):
            fixed, _path = apply(tree, Edit(*stored)._replace(path=path))
            if fixed != tree:
                titles.setdefault(one_line(fixed), Message(*title).text(gettext))
    if not titles:
        return []
    forest, previews = read_forest([occurrence.sentence.text, *titles]), []
    for i, (text, title) in enumerate(titles.items(), 1):
        _before, after = Difference(forest, 0, i).outlines()
        words = _changed_words(real_words(forest, 0), real_words(forest, i))
        previews.append({"title": title, "text": text, "tree": after, "words": words})
    return previews


def _changed_words(before: list[str], after: list[str]) -> dict[str, list[str]] | None:
    """Return the words from the first change to the last. A word that comes or goes is shown with its neighbours."""
    changes = [each for each in SequenceMatcher(None, before, after, False).get_opcodes() if each[0] != "equal"]
    if not changes:
        return None
    _tag, start, _end, _new_start, _new_end = changes[0]
    _tag, _start, end, _new_start, new_end = changes[-1]
    if start in (end, new_end):
        start, end, new_end = max(start - 1, 0), end + 1, new_end + 1
    return {"before": before[start:end], "after": after[start:new_end]}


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
