"""Work out what one edit does at the matches of a search. The preview and the fix itself both ask `trials`."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nltk import Tree

from detection.messages import Message, Refusal, _
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import OPERATIONS, WORD_OPERATIONS
from detection.treebank.edits.together import NO_CHANGE, apply_together
from detection.treebank.head_marks import HEAD_MARKS
from detection.treebank.labels import Label
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.search.identifiers import BY_IDENTIFIER
from detection.treebank.search.index import Index
from detection.treebank.trees import tree_at
from vtbreview.corpora.models import Corpus, FileState, Sentence
from vtbreview.corrections import conventions
from vtbreview.corrections.comparing import compared
from vtbreview.corrections.models import Revision
from vtbreview.corrections.searching import Matches, NodeId
from vtbreview.corrections.services import saving

BULK_OPERATIONS = [*OPERATIONS, "remove_head"]
HEAD_OPERATIONS = {"head": "make_head", "make_head": "make_head", "remove_head": "remove_function"}
CORRECTED_SINCE = _("The sentence was corrected after the preview.")
REPLACED_SINCE = _("Its file was removed after the preview, or a newer version changed the sentence.")
HEAD_FITS = _("It would take the mark from a head that fits this search too.")


@dataclass(frozen=True)
class Fix:
    """A request to apply a preview. A job keeps these as its arguments."""

    kind: str  # of the search
    query: str
    op: str
    text: str
    as_of: int  # an `AsOf`, as a number
    excluded: Sequence[Sequence[int]]  # each a sentence and a node
    reason: str
    mended: str = ""  # the span that "the same fix" leaves out
    preview: int | None = None

    @property
    def unticked(self) -> set[NodeId]:
        return {(sentence, node) for sentence, node in self.excluded}


class BulkEdit(NamedTuple):
    """An edit, with the search at whose matches it is made."""

    edit: Edit
    kind: str
    query: str


class Trial(NamedTuple):
    """What an edit comes to in one sentence."""

    sentence: Sentence
    text: str | None  # None where nothing changes
    edited: list[int]  # node numbers
    refusals: dict[int, Message]  # where the edit cannot be made
    clashes: dict[int, Message]  # where it could, with other matches ticked or unticked

    @property
    def change(self) -> saving.Change:
        assert self.text
        return saving.Change(self.sentence, self.text)

    def refused(self, reason: Message) -> Trial:
        """Return this trial with the whole sentence left alone."""
        return Trial(self.sentence, None, [], self.refusals | dict.fromkeys([*self.edited, *self.clashes], reason), {})


def bulk_edit(corpus: Corpus, kind: str, op: str, text: str) -> Edit:
    """Return the edit to make at each match. Where the editor toggles, a bulk fix only sets."""
    if kind == BY_IDENTIFIER:
        raise Refusal(_("An identifier finds whole sentences. For a bulk fix, search by pattern, word or rule."))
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


def trials(matches: Matches, bulk: BulkEdit, kept: Collection[NodeId]) -> list[Trial]:
    """Try the edit in each sentence, at all of its matches together. Those to be `kept` must stay as they are."""
    chosen_nodes: dict[int, list[int]] = defaultdict(list)
    kept_nodes: dict[int, list[int]] = defaultdict(list)
    for pk, node in matches.node_ids():
        (kept_nodes if (pk, node) in kept else chosen_nodes)[pk].append(node)
    versions = dict(zip(matches.sentence.tolist(), matches.version.tolist(), strict=True))
    sentences = list(Sentence.objects.filter(pk__in=chosen_nodes).prefetch_related("file__corpus").order_by("id"))
    forest, tried = read_forest([sentence.text for sentence in sentences]), []
    for i, sentence in enumerate(sentences):
        chosen = chosen_nodes[sentence.pk]
        if reason := obstacle(sentence.file.state, sentence.version, versions[sentence.pk]):
            tried.append(Trial(sentence, None, [], dict.fromkeys(chosen, reason), {}))
        else:
            tried.append(_trial(sentence, tree_at(forest, i), bulk, chosen, kept_nodes[sentence.pk]))
    return _readable(tried)


def _trial(sentence: Sentence, tree: Tree, bulk: BulkEdit, chosen: Sequence[int], kept: Sequence[int]) -> Trial:
    heads = _heads(tree, bulk.edit.text) if bulk.edit.op == "make_head" else set()

    def check(edited: Tree) -> None:
        conventions.check_roots(sentence, edited)
        if heads and (former_heads := heads - _heads(edited, bulk.edit.text)):
            _check_not_found(former_heads, sentence, edited, bulk)

    refusals, clashes = apply_together(tree, bulk.edit, chosen, kept, check)
    edited = [node for node in chosen if node not in refusals and node not in clashes]
    if not edited:
        return Trial(sentence, None, [], refusals, clashes)
    text = saving.laid_out(sentence, tree)
    trial = Trial(sentence, text, edited, refusals, clashes)
    try:
        saving.check_storable(sentence, text)
    except Refusal as refusal:
        return trial.refused(refusal.message)
    return trial.refused(Message(NO_CHANGE)) if text == sentence.text else trial


def _heads(tree: Tree, mark: str) -> set[int]:
    labels = enumerate(node.label() for node in tree.subtrees())
    return {number for number, label in labels if mark in label and mark in Label.parse(label).functions}


def _check_not_found(former_heads: set[int], sentence: Sentence, tree: Tree, bulk: BulkEdit) -> None:
    """If the search found a head once it had lost its mark, each run of the fix would undo the last."""
    index = Index(read_forest([saving.laid_out(sentence, tree)]), sentence.file.corpus.tagset)
    if not former_heads.isdisjoint(index.search(bulk.kind, bulk.query).tolist()):
        raise Refusal(HEAD_FITS)


def _readable(tried: Sequence[Trial]) -> list[Trial]:
    """An edit may take a tree past one of the reader's limits."""
    problems = read_forest([trial.text or "" for trial in tried]).problems
    return [each.refused(problems[i].message) if each.text and i in problems else each for i, each in enumerate(tried)]


def phrases(matches: Matches) -> dict[NodeId, tuple[str, list[str]]]:
    """Return each match's label and words, as they were when it was found."""
    versions = dict(zip(matches.sentence.tolist(), matches.version.tolist(), strict=True))
    texts = dict(Sentence.objects.filter(pk__in=versions).values_list("id", "text"))
    revisions = Revision.objects.filter(sentence__in=versions).values_list("sentence", "version", "before")
    texts |= {pk: before for pk, version, before in revisions if version == versions[pk] + 1}
    forest = read_forest(list(texts.values()))
    nodes = {pk: list(tree_at(forest, i).subtrees()) for i, pk in enumerate(texts)}
    return {(pk, node): (nodes[pk][node].label(), nodes[pk][node].leaves()) for pk, node in matches.node_ids()}


def results(matches: Matches, bulk: BulkEdit | None, refusals: Mapping[NodeId, Message]) -> list[dict[str, Any]]:
    """Describe matches, each with its refusal or else with the tree that the edit gives when it is made there."""
    stored = Sentence.objects.prefetch_related("file__corpus").in_bulk(matches.sentence.tolist())
    sentences = [stored[pk] for pk in matches.sentence.tolist()]
    forest, described = read_forest([sentence.text for sentence in sentences]), []
    for i, (sentence, version, node) in enumerate(zip(sentences, matches.version, matches.node.tolist(), strict=True)):
        outdated = obstacle(sentence.file.state, sentence.version, version)
        refusal, after = refusals.get((sentence.pk, node), outdated), None
        if bulk and not refusal:
            trial = _trial(sentence, tree_at(forest, i), bulk, [node], [])
            refusal = trial.refusals.get(node)
            after = trial.text and compared([(sentence.text, trial.text)])[0]["after"]
        described.append(
            {
                "sentence": sentence,
                "node": node,
                "path": () if outdated or not node else forest.path(int(forest.first[i]) + node),
                "tree": outline(forest, i),
                "words": forest.leaves(i),
                "after": after,
                "refusal": refusal,
            }
        )
    return described
