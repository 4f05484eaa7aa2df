"""Store a scan's findings. An occurrence that has been judged keeps the finding that it was judged by."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F, Max, OuterRef, Subquery

from detection.treebank.forest import NodeKey
from vtbreview import bulk
from vtbreview.corpora.models import Corpus
from vtbreview.scans.models import MENDED, SCORES, Finding, Flag, Occurrence, Repair

FINDING_COLUMNS = ("detector", "kind", "score", *SCORES, "features", "reason", "fixes")
AFRESH = {"finding": None, "moved_to": None, "changed": False, "repair": Repair.NONE.value}  # a node just found


class Node(NamedTuple):
    """What makes an occurrence the same in two scans."""

    sentence: int
    check: int | None
    key: NodeKey


class Found(NamedTuple):
    """A finding as it will be stored, made ready before the database is locked."""

    rule: str
    version: int  # of the sentence
    reserve: bool
    rank: int
    columns: Sequence[Any]  # FINDING_COLUMNS
    digest: int


class FoundFlag(NamedTuple):
    detector: str
    usual: str  # as JSON


def digest(rule: str, columns: Sequence[Any]) -> int:
    said = repr((rule, *columns)).encode()
    return int.from_bytes(hashlib.blake2b(said, digest_size=8).digest(), signed=True)


def store(
    corpus: Corpus, flags: Mapping[str, FoundFlag], found: Mapping[Node, Found], versions: Mapping[int, int]
) -> None:
    """`versions` has the version of each sentence that the scan read. The caller holds the corpus's lock."""
    # A sentence that was corrected during the scan keeps the flags that it has.
    edited = corpus.sentences.filter(version__gt=0).values_list("id", "version")
    moved_on = {pk for pk, version in edited if versions.get(pk) != version}
    removed = set(corpus.checks.filter(removed=True).values_list("id", flat=True))
    new = {node: each for node, each in found.items() if node.sentence not in moved_on and node.check not in removed}

    findings = _update_known(corpus, new, moved_on)
    findings |= _insert_new(corpus, new)
    flag_ids = _store_flags(corpus, flags)
    newest = Finding.objects.aggregate(id=Max("id", default=0))["id"]
    rows = ((pk, flag_ids[each.rule], each.digest, *each.columns) for pk, each in findings.items())
    bulk.insert(Finding, ("occurrence", "flag", "digest", *FINDING_COLUMNS), rows)

    latest = Finding.objects.filter(occurrence=OuterRef("pk"), pk__gt=newest).values("id")
    corpus.occurrences.filter(finding=None).update(finding=Subquery(latest))
    superseded = Finding.objects.filter(pk__lte=newest, shown=False, occurrence__corpus=corpus)
    superseded.exclude(occurrence__finding=F("pk")).delete()


def _update_known(corpus: Corpus, new: dict[Node, Found], moved_on: set[int]) -> dict[int, Found]:
    """Take the nodes that have an occurrence out of `new`. Return the new findings of those that nobody has judged."""
    known = corpus.occurrences.filter(sample=None).exclude(repair__in=[*MENDED, Repair.UNMADE])
    identity = ("id", "sentence", "saved_check", "moved_to", *NodeKey._fields)
    rows = known.order_by("-outcome").values_list("listed", "outcome", "version", "finding__digest", *identity)
    findings, found_anew, found_again, dropped = {}, [], [], []
    for listed, is_judged, version, said, pk, sentence, check, moved_to, *key in rows:
        node = Node(sentence, check, NodeKey(*(moved_to or key)))
        if not (match := new.pop(node, None)):
            if listed and sentence not in moved_on:
                dropped.append((False, pk))
        elif is_judged or (said, version) == (match.digest, match.version):
            found_again.append((True, match.reserve, match.rank, pk))
        else:
            findings[pk] = match
            found_anew.append((True, match.reserve, match.rank, match.version, *node.key, *AFRESH.values(), pk))
    bulk.update(Occurrence, ("listed", "reserve", "rank", "version", *NodeKey._fields, *AFRESH), found_anew)
    bulk.update(Occurrence, ("listed", "reserve", "rank"), found_again)
    bulk.update(Occurrence, ("listed",), dropped)
    return findings


def _insert_new(corpus: Corpus, new: Mapping[Node, Found]) -> dict[int, Found]:
    newest = Occurrence.objects.aggregate(id=Max("id", default=0))["id"]
    rows = (
        (corpus.pk, node.sentence, node.check, *node.key, each.version, each.reserve, each.rank)
        for node, each in new.items()
    )
    bulk.insert(Occurrence, ("corpus", "sentence", "saved_check", *NodeKey._fields, "version", "reserve", "rank"), rows)
    ids = corpus.occurrences.filter(pk__gt=newest).order_by("id").values_list("id", flat=True)
    return dict(zip(ids, new.values(), strict=True))


def _store_flags(corpus: Corpus, flags: Mapping[str, FoundFlag]) -> dict[str, int]:
    known = dict(corpus.flags.values_list("rule", "id"))
    bulk.update(Flag, FoundFlag._fields, [(*flag, known[rule]) for rule, flag in flags.items() if rule in known])
    fresh = ((corpus.pk, rule, *flag) for rule, flag in flags.items() if rule not in known)
    bulk.insert(Flag, ("corpus", "rule", *FoundFlag._fields), fresh)
    return dict(corpus.flags.values_list("rule", "id"))
