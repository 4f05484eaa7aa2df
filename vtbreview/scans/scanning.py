"""Run the detectors on a corpus, and bring its flags up to date in one transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace

import numpy as np

from detection.arrays import Ints
from detection.detectors import DEFAULT, checks
from detection.detectors.published import METHODS, Scores, find
from detection.findings import Finding, Study
from detection.messages import Message, _
from detection.scan import Settings, scan
from detection.treebank import tagset_files
from detection.treebank.forest import NONE
from detection.treebank.label_counts import count_labels
from detection.treebank.search.index import Index
from detection.treebank.unlisted import regular_unlisted
from vtbreview import bulk
from vtbreview.corpora import snapshot
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.running import Run
from vtbreview.scans import labels, storing, tagsets
from vtbreview.scans.models import FIRST_RANK, LabelCounts, RuleCounts, Scan
from vtbreview.scans.storing import Found, FoundFlag, Node, digest

QUICK = 2000  # sentences: up to this size a full scan takes seconds, so no flags are shown ahead of it
QUICK_DETECTORS = ("published", *METHODS)  # they look for no typos, which would take as long as their whole scan
Sourced = list[tuple[int | None, Finding]]  # findings, each with the check that made it, if one did


def adopt_tagset(run: Run, text: str, version: str | None) -> None:
    """Store the tag set that was sent with a scan, unless somebody has saved another since."""
    with run.writing():
        corpus = Corpus.objects.get(pk=run.job.subject)
        tagsets.store(corpus=corpus, tagset=tagset_files.parse(text.encode()), version=version)


def scan_corpus(run: Run, settings: Settings, on_stored: Callable[[Corpus], None]) -> None:
    """`on_stored` is called inside each transaction that stores findings."""
    corpus = Corpus.objects.get(pk=run.job.subject)
    run.report(_("Reading the trees"), 0)
    taken = snapshot.take(corpus.sentences)
    if settings.detector == DEFAULT and len(taken.ids) > QUICK and not corpus.scans.exists():
        with _scanned(run, corpus, taken, replace(settings, detector="published")):
            on_stored(corpus)
            run.announce(Message(_("The published method's flags are ready to review. Better ones will go first.")))
    with _scanned(run, corpus, taken, settings) as done:
        on_stored(corpus)
        outcome = {"found": done.found, "tagset": done.tagset}
        if len(taken.forest):
            run.finish(Message(_("Occurrences flagged: {found}. Tag set: {tagset}."), outcome))
        else:
            run.finish(Message(_("There is no readable tree to scan.")))


@contextmanager
def _scanned(run: Run, corpus: Corpus, taken: snapshot.Snapshot, settings: Settings) -> Iterator[Scan]:
    """Run the detectors, and give the scan inside the transaction that shows its flags."""

    def report(done: float) -> None:
        run.report(_("Running the detectors"), 0.15 + 0.65 * done)

    report(0)
    raw_files = snapshot.raw_files(corpus, taken)
    with_edits = replace(settings, tagset=settings.tagset or corpus.edited_tagset or "")
    study, findings = scan(taken.forest, with_edits, raw_files=raw_files, with_reserve=True, report=report)
    index = Index(taken.forest, study.tagset)
    sourced: Sourced = [
        (check.pk, finding)
        for check in corpus.checks.filter(removed=False)
        for finding in checks.find(index, check.name, check.kind, check.query)
    ]
    sourced += [(None, finding) for finding in findings + _rest_of_published(study, findings)]
    flags, found, plain = _flag_rows(taken, sourced), _finding_rows(taken, study, sourced), study.classes(0)
    versions = dict(zip(taken.ids.tolist(), taken.versions.tolist(), strict=True))
    counts, unlisted = count_labels(taken.forest), regular_unlisted(taken.forest, study.tagset)
    own_typos = None if settings.detector in QUICK_DETECTORS else labels.own_typos(study)
    with run.writing():
        corpus.lock()
        storing.store(corpus, flags, found, versions)
        # A tag set that a lead has saved during the scan stays in force.
        Corpus.objects.filter(pk=corpus.pk, tagset_file=corpus.tagset_file).update(labels=asdict(study.tagset))
        LabelCounts.objects.filter(scan__corpus=corpus).delete()
        RuleCounts.objects.filter(scan__corpus=corpus).delete()
        flagged = sum(not finding.reserve for _check, finding in sourced)
        done = corpus.scans.create(settings=asdict(settings), tagset=study.tagset.name, found=flagged)
        RuleCounts.objects.create(scan=done, counts=dict(zip(plain.names, plain.count.tolist(), strict=True)))
        LabelCounts.objects.create(scan=done, counts=counts, unlisted=unlisted, own_typos=own_typos)
        yield done


def _rest_of_published(study: Study, findings: list[Finding]) -> list[Finding]:
    """The paper's tables count whole sets, so their members that are not flagged are kept in reserve."""
    seen, rest = {finding.node for finding in findings}, []
    for markov in (1, 0) if len(study.forest) else ():
        rest += find("published", replace(study, markov=markov), skip=list(seen))
        seen.update(each.node for each in rest)
    return [finding._replace(reserve=True) for finding in rest]


def _flag_rows(taken: snapshot.Snapshot, sourced: Sourced) -> dict[str, FoundFlag]:
    forest, ids, versions = taken.forest, taken.ids.tolist(), taken.versions.tolist()

    def locate(node: int) -> tuple[int, int, int]:
        sentence = int(forest.sentence[node])
        return ids[sentence], versions[sentence], int(node - forest.first[sentence])

    flags = {}
    for flag in (finding.flag for _check, finding in sourced):
        if flag.rule not in flags:
            usual = [locate(node) for node in dict.fromkeys(flag.usual)]
            flags[flag.rule] = FoundFlag(flag.detector, bulk.as_json(usual))
    return flags


def _finding_rows(taken: snapshot.Snapshot, study: Study, sourced: Sourced) -> dict[Node, Found]:
    nodes = np.array([finding.node for _check, finding in sourced], np.int64)
    sentences = taken.forest.sentence[nodes]
    places = zip(taken.ids[sentences].tolist(), taken.versions[sentences].tolist(), strict=True)
    described = zip(sourced, places, taken.forest.keys(nodes), _published_scores(study, nodes), strict=True)
    found = {}
    for position, ((check, finding), (sentence, version), key, scores) in enumerate(described):
        reason, fixes = bulk.as_json(finding.reason), bulk.as_json(finding.fixes)
        kind = finding.kind.value if finding.kind else None
        columns = (finding.flag.detector, kind, finding.score, *scores, finding.features, reason, fixes)
        rank = position + FIRST_RANK if check else position
        rule = finding.flag.rule
        found[Node(sentence, check, key)] = Found(rule, version, finding.reserve, rank, columns, digest(rule, columns))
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
