"""Run the detectors on a corpus, and bring its flags up to date in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q

from detection.arrays import Ints
from detection.detectors import DEFAULT, checks
from detection.detectors.published import METHODS, Scores, find
from detection.findings import Finding, Study
from detection.messages import Message, _
from detection.scan import Settings, scan
from detection.treebank.forest import NONE
from detection.treebank.search.index import Index
from vtbreview import bulk
from vtbreview.corpora import snapshot
from vtbreview.corpora.models import Corpus, File, FileState
from vtbreview.jobs.running import Run
from vtbreview.review import learning, states
from vtbreview.review.models import FIRST_RANK, SAMPLE, SCORES, Flag, Occurrence, RuleCounts, Scan, State

IDENTITY = ("sentence", "source", "start", "end", "label", "place")
DETAILS = ("version", "reserve", "rank", "score", "reason", "fixes", "traits", *SCORES)
UNJUDGED = (State.OPEN, State.QUIET, State.WITHDRAWN, State.RESERVE)
QUICK = 2000  # sentences: up to this size a full scan takes seconds, so no flags are shown ahead of it


class Found(NamedTuple):
    """A scan's results as rows, made ready before the database is locked."""

    flags: dict[str, tuple[str, str]]  # rule -> detector, usual examples
    occurrences: dict[tuple[Any, ...], tuple[str, tuple[Any, ...]]]  # IDENTITY -> rule, DETAILS


def scan_corpus(run: Run, **options: Any) -> None:
    corpus, settings = Corpus.objects.get(pk=run.job.subject), Settings(**options)
    run.report(_("Reading the trees"), 0)
    taken = snapshot.take(corpus.sentences)
    if settings.detector == DEFAULT and len(taken.ids) > QUICK and not corpus.scans.exists():
        with _scanned(run, corpus, taken, replace(settings, detector="published")):
            run.announce(Message(_("The published method's flags are ready to review. Better ones will go first.")))
    with _scanned(run, corpus, taken, settings) as done:
        learning.start(corpus=corpus, user=run.job.owner)
        outcome = {"found": done.found, "tagset": done.tagset}
        run.finish(Message(_("Occurrences flagged: {found}. Tag set: {tagset}."), outcome))


@contextmanager
def _scanned(run: Run, corpus: Corpus, taken: snapshot.Snapshot, settings: Settings) -> Iterator[Scan]:
    """Run the detectors, and give the scan inside the transaction that shows its flags."""

    def report(done: float) -> None:
        run.report(_("Running the detectors"), 0.15 + 0.65 * done)

    report(0)
    study, findings = scan(taken.forest, settings, with_reserve=True, report=report)
    index = Index(taken.forest, study.tagset)
    sourced = [
        (f"check {check.pk}", finding)
        for check in corpus.checks.all()
        for finding in checks.find(index, check.name, check.kind, check.query)
    ]
    sourced += [("", finding) for finding in findings + _rest_of_published(study, findings)]
    found, plain = _as_rows(taken, study, sourced), study.classes(0)
    with run.writing():
        corpus.lock()
        _publish(corpus, taken, found)
        Corpus.objects.filter(pk=corpus.pk).update(labels=asdict(study.tagset))
        RuleCounts.objects.filter(scan__corpus=corpus).delete()
        flagged = sum(not finding.reserve for _source, finding in sourced)
        done = corpus.scans.create(settings=asdict(settings), tagset=study.tagset.name, found=flagged)
        RuleCounts.objects.create(scan=done, counts=dict(zip(plain.names, plain.count.tolist(), strict=True)))
        yield done


def _rest_of_published(study: Study, findings: list[Finding]) -> list[Finding]:
    """The paper's tables count whole sets, so their members that are not flagged are kept in reserve."""
    seen, rest = {finding.node for finding in findings}, []
    for markov in (1, 0) if len(study.forest) else ():
        rest += find("published", replace(study, markov=markov), skip=list(seen))
        seen.update(each.node for each in rest)
    return [finding._replace(reserve=True) for finding in rest]


def _as_rows(taken: snapshot.Snapshot, study: Study, sourced: list[tuple[str, Finding]]) -> Found:
    forest = taken.forest
    nodes = np.array([finding.node for _source, finding in sourced], np.int64)
    sentences = forest.sentence[nodes]
    ids, versions = taken.ids.tolist(), taken.versions.tolist()

    def locate(node: int) -> tuple[int, int, int]:
        sentence = int(forest.sentence[node])
        return ids[sentence], versions[sentence], int(node - forest.first[sentence])

    found = Found({}, {})
    columns = zip(sourced, sentences.tolist(), forest.keys(nodes), _published_scores(study, nodes), strict=True)
    for rank, ((source, finding), sentence, key, scores) in enumerate(columns):
        flag = finding.flag
        if flag.rule not in found.flags:
            found.flags[flag.rule] = flag.detector, bulk.as_json([locate(node) for node in dict.fromkeys(flag.usual)])
        told = bulk.as_json(finding.reason), bulk.as_json(finding.fixes), finding.traits
        details = (
            versions[sentence],
            finding.reserve,
            rank + bool(source) * FIRST_RANK,
            finding.score,
            *told,
            *scores,
        )
        found.occurrences[ids[sentence], source, *key] = flag.rule, details
    return found


def _published_scores(study: Study, nodes: Ints) -> list[tuple[float | None, ...]]:
    """Every occurrence keeps the paper's scores, whichever detector found it, for the paper's tables."""
    columns = []
    for markov in (0, 1) if len(nodes) else ():
        classes = study.classes(markov)
        scores, rule = Scores(classes), classes.of_node[nodes]
        columns += [np.append(scores[method], 0)[rule].astype(object) for method in METHODS]
        for column in columns:
            column[rule == NONE] = None
    return list(zip(*columns, strict=True))


def _publish(corpus: Corpus, taken: snapshot.Snapshot, found: Found) -> None:
    known = dict(corpus.flags.values_list("rule", "id"))
    bulk.update(Flag, ("detector", "usual"), [(*facts, known[r]) for r, facts in found.flags.items() if r in known])
    fresh = ((corpus.pk, rule, *facts) for rule, facts in found.flags.items() if rule not in known)
    bulk.insert(Flag, ("corpus", "rule", "detector", "usual"), fresh)
    flags = {rule: (pk, valid) for rule, pk, valid in corpus.flags.values_list("rule", "id", "valid")}

    # A sentence that was corrected during the scan keeps the flags that it has.
    scanned = dict(zip(taken.ids.tolist(), taken.versions.tolist(), strict=True))
    edited = corpus.sentences.filter(version__gt=0).values_list("id", "version")
    moved_on = {pk for pk, version in edited if scanned.get(pk) != version}
    new = {key: value for key, value in found.occurrences.items() if key[0] not in moved_on}

    def waiting(rule: str, details: tuple[Any, ...]) -> str:
        return str(
            State.RESERVE if details[DETAILS.index("reserve")] else State.QUIET if flags[rule][1] else State.OPEN
        )

    updated, dropped = [], []
    stored = corpus.occurrences.filter(corrected=False).exclude(source__startswith=SAMPLE)
    for pk, state, listed, *identity in stored.values_list("id", "state", "listed", *IDENTITY):
        if match := new.pop(tuple(identity), None):
            updated.append((flags[match[0]][0], waiting(*match) if state in UNJUDGED else state, True, *match[1], pk))
        elif listed and identity[0] not in moved_on:
            dropped.append((str(State.WITHDRAWN if state in UNJUDGED else state), False, pk))
    bulk.update(Occurrence, ("flag", "state", "listed", *DETAILS), updated)
    bulk.update(Occurrence, ("state", "listed"), dropped)
    rows = ((corpus.pk, flags[rule][0], waiting(rule, details), *key, *details) for key, (rule, details) in new.items())
    bulk.insert(Occurrence, ("corpus", "flag", "state", *IDENTITY, *DETAILS), rows)

    # What the lines above cannot know: verdicts that still wait, and sentences whose file has gone or come back.
    withdrawn = Q(state=State.WITHDRAWN)
    replaced = Q(sentence__file__in=File.objects.filter(corpus=corpus, state=FileState.REPLACED))
    returned = withdrawn & (Q(corrected=True) | Q(source__startswith=SAMPLE))
    half_judged = Q(first_reviewer__isnull=False, state__in=UNJUDGED)
    states.settle(corpus.occurrences.filter(half_judged | returned | (replaced & ~withdrawn)))
