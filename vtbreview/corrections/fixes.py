"""Work out what one edit does at the matches of a search. The preview and the fix itself both ask `trials`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from detection.messages import Message, Refusal, _
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import OPERATIONS, WORD_OPERATIONS
from detection.treebank.edits.together import NO_CHANGE, apply_together
from detection.treebank.forest import Forest
from detection.treebank.head_marks import HEAD_MARKS
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.trees import tree_at
from vtbreview.corpora.models import Corpus, FileState, Sentence
from vtbreview.corrections import conventions
from vtbreview.corrections.comparing import compared
from vtbreview.corrections.models import Revision
from vtbreview.corrections.searching import Matches, Place
from vtbreview.corrections.services import saving

BULK_OPERATIONS = [*OPERATIONS, "remove_head"]
HEAD_OPERATIONS = {"head": "make_head", "make_head": "make_head", "remove_head": "remove_function"}
CORRECTED_SINCE = _("The sentence was corrected after the preview.")
REPLACED_SINCE = _("Its file was removed after the preview, or a newer version changed the sentence.")


@dataclass(frozen=True)
class Fix:
    """A request to apply a preview. A job keeps these as its arguments."""

    kind: str  # of the search
    query: str
    op: str
    text: str
    as_of: int  # the last change set that the preview saw
    excluded: Sequence[Sequence[int]]  # each a sentence and a node
    reason: str
    mended: str = ""  # the place that "the same fix" leaves out
    preview: int | None = None


class Trial(NamedTuple):
    """What an edit comes to in one sentence."""

    sentence: Sentence
    text: str | None  # None where nothing changes
    edited: list[int]  # node numbers
    refusals: dict[int, Message]  # why each of its other matches is left alone

    @property
    def change(self) -> saving.Change:
        assert self.text
        return saving.Change(self.sentence, self.text)

    def refused(self, reason: Message) -> Trial:
        """Return this trial with the whole sentence left alone."""
        return Trial(self.sentence, None, [], self.refusals | dict.fromkeys(self.edited, reason))


def bulk_edit(corpus: Corpus, kind: str, op: str, text: str) -> Edit:
    """Return the edit to make at each match. Where the editor toggles, a bulk fix only sets."""
    if op in WORD_OPERATIONS - {"respell"} and kind != "word":
        raise Refusal(_("Search by word to split or join words."))
    if op in HEAD_OPERATIONS:
        own_mark = next((mark for mark in HEAD_MARKS if mark in corpus.tagset.functions), HEAD_MARKS[0])
        return Edit(HEAD_OPERATIONS[op], text=corpus.tagset.head_mark or own_mark)
    return Edit("add_function" if op == "function" else op, text=text)


def obstacle(file_state: str, version: int, previewed_version: int) -> Message | None:
    """Say why a sentence is no longer the one that was previewed."""
    if file_state != FileState.CURRENT:
        return Message(REPLACED_SINCE)
    return None if version == previewed_version else Message(CORRECTED_SINCE)


def trials(matches: Matches, edit: Edit) -> list[Trial]:
    """Try the edit in each sentence, at all of its matches together."""
    nodes = defaultdict(list)
    for pk, node in matches.places():
        nodes[pk].append(node)
    versions = dict(zip(matches.sentence.tolist(), matches.version.tolist(), strict=True))
    sentences = list(Sentence.objects.filter(pk__in=nodes).prefetch_related("file__corpus").order_by("id"))
    forest, tried = read_forest([sentence.text for sentence in sentences]), []
    for i, sentence in enumerate(sentences):
        if reason := obstacle(sentence.file.state, sentence.version, versions[sentence.pk]):
            tried.append(Trial(sentence, None, [], dict.fromkeys(nodes[sentence.pk], reason)))
        else:
            tried.append(_trial(sentence, forest, i, edit, nodes[sentence.pk]))
    return _readable(tried)


def _trial(sentence: Sentence, forest: Forest, place: int, edit: Edit, nodes: Sequence[int]) -> Trial:
    tree = tree_at(forest, place)
    refusals = apply_together(tree, edit, nodes, partial(conventions.check_roots, sentence))
    edited = [node for node in nodes if node not in refusals]
    if not edited:
        return Trial(sentence, None, [], refusals)
    text = saving.laid_out(sentence, tree)
    trial = Trial(sentence, text, edited, refusals)
    try:
        saving.check_storable(sentence, text)
    except Refusal as refusal:
        return trial.refused(refusal.message)
    return trial.refused(Message(NO_CHANGE)) if text == sentence.text else trial


def _readable(tried: Sequence[Trial]) -> list[Trial]:
    """An edit may take a tree past one of the reader's limits."""
    problems = read_forest([trial.text or "" for trial in tried]).problems
    return [trial.refused(problems[i].message) if i in problems else trial for i, trial in enumerate(tried)]


def phrases(matches: Matches) -> dict[Place, tuple[str, list[str]]]:
    """Return each match's label and words, as they were when it was found."""
    versions = dict(zip(matches.sentence.tolist(), matches.version.tolist(), strict=True))
    texts = dict(Sentence.objects.filter(pk__in=versions).values_list("id", "text"))
    revisions = Revision.objects.filter(sentence__in=versions).values_list("sentence", "version", "before")
    texts |= {pk: before for pk, version, before in revisions if version == versions[pk] + 1}
    forest = read_forest(list(texts.values()))
    nodes = {pk: list(tree_at(forest, i).subtrees()) for i, pk in enumerate(texts)}
    return {(pk, node): (nodes[pk][node].label(), nodes[pk][node].leaves()) for pk, node in matches.places()}


def results(matches: Matches, edit: Edit | None, refusals: Mapping[Place, Message]) -> list[dict[str, Any]]:
    """Describe matches, each with its refusal or else with the tree that the edit gives when it is made there."""
    stored = Sentence.objects.select_related("file").in_bulk(matches.sentence.tolist())
    sentences = [stored[pk] for pk in matches.sentence.tolist()]
    forest, described = read_forest([sentence.text for sentence in sentences]), []
    for i, (sentence, version, node) in enumerate(zip(sentences, matches.version, matches.node.tolist(), strict=True)):
        outdated = obstacle(sentence.file.state, sentence.version, version)
        refusal, after = refusals.get((sentence.pk, node), outdated), None
        if edit and not refusal:
            trial = _trial(sentence, forest, i, edit, [node])
            refusal = trial.refusals.get(node)
            after = trial.text and compared([(sentence.text, trial.text)])[0]["after"]
        described.append(
            {
                "sentence": sentence,
                "node": node,
                "path": () if outdated else forest.path(int(forest.first[i]) + node),
                "tree": outline(forest, i),
                "words": forest.leaves(i),
                "after": after,
                "refusal": refusal,
            }
        )
    return described
