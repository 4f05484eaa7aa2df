"""Commands that work on files alone, with no database."""

import csv
import gc
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import orjson

from detection.arrays import Ints
from detection.detectors import DEFAULT, form, words
from detection.findings import Finding, Kind
from detection.scan import Settings, scan, suggested
from detection.treebank import archives, formats, raw_files
from detection.treebank.archives import PassedOver
from detection.treebank.documents import Document, read_documents, unread_among
from detection.treebank.forest import Forest
from detection.treebank.reader import read_forest
from detection.treebank.search.identifiers import BY_IDENTIFIER, spellings
from detection.treebank.tagset import Tagset, choose
from vtbreview.commands.options import Report, progress_bar, reads_paths, scans, takes_tagset
from vtbreview.commands.passed_over import naming_passed_over
from vtbreview.web.cells import fitted
lazy from detection.treebank.search.index import Index
lazy from detection.treebank.unlisted import regular_unlisted

Record = dict[str, Any]
COMPARING_RAW_FILES = (DEFAULT, words.EVIDENCE.name)  # the other detectors pass them over
CHECKING_LABELS = (DEFAULT, form.EVIDENCE.name)


class Loaded(NamedTuple):
    forest: Forest
    origins: list[tuple[str, int]]  # each sentence's file and line


def read_paths(paths: Sequence[Path], encoding: str, passed_over: list[PassedOver], report: Report) -> list[Document]:
    """Read the files, and add to `passed_over` those that give no sentences."""
    gc.disable()  # millions of objects and no cycles: collecting would only take time
    report("Reading the files", 0)
    documents = read_documents(archives.from_paths(paths, passed_over.append), encoding)
    passed_over += unread_among(documents)
    report("Reading the trees", 0.1)
    return documents


def load(documents: list[Document]) -> Loaded:
    """Read the trees. This empties `documents` first, so that the files' bytes do not add to the peak of memory."""
    texts = [text for document in documents for text in document.texts]
    origins = [(document.name, line) for document in documents for _start, _end, line in document.places]
    documents.clear()
    return Loaded(read_forest(texts), origins)


def warn_of_unreadable(corpus: Loaded) -> None:
    for sentence, problem in sorted(corpus.forest.problems.items()):
        file, line = corpus.origins[sentence]
        click.echo(f"{file}:{line}: skipped: {problem.message.text()}", err=True)


def write(chunks: Iterable[bytes]) -> None:
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # buffered even under PYTHONUNBUFFERED
        output.writelines(chunks)


@click.command()
@reads_paths
@scans
@click.option("--format", "output", type=click.Choice(["table", "jsonl", "csv"]), default="table", show_default=True)
@click.option(
    "--kind",
    "kinds",
    type=click.Choice([kind.value for kind in Kind]),
    multiple=True,
    help="List only this kind of flag. Repeat it for several.",
)
def detect(paths: Sequence[Path], encoding: str, output: str, kinds: Sequence[str], **options: Any) -> None:
    """List suspicious nodes, the most suspicious first."""
    settings = Settings(**options)
    with naming_passed_over() as passed_over, progress_bar() as report:
        documents = read_paths(paths, encoding, passed_over, report)
        beside = raw_files.among(documents) if settings.detector in COMPARING_RAW_FILES else []
        raw_names = {raw.name for raw in beside}
        passed_over[:] = [each for each in passed_over if each.name not in raw_names]
        corpus = load(documents)
        study, findings = scan(
            corpus.forest,
            settings,
            raw_files=beside,
            report=lambda done: report("Running the detectors", 0.1 + 0.9 * done),
        )
    for name in [raw.name for raw in beside if not raw.texts]:
        click.echo(f"{name}: not compared: it is empty, or is not text in UTF-8 or in its trees' encoding.", err=True)
    warn_of_unreadable(corpus)
    if settings.detector in CHECKING_LABELS and (unlisted := regular_unlisted(corpus.forest, study.tagset)):
        names = ", ".join(f"{each.name} ({each.count:,})" for each in unlisted)
        click.echo(
            f"Used regularly, so not flagged as mistyped, but not in the tag set: {names}. See --tagset.", err=True
        )
    if kinds:
        findings = [finding for finding in findings if finding.kind in kinds]
    write({"table": _table, "jsonl": _jsonl, "csv": _csv}[output](_records(corpus, findings)))
    sentences, unreadable = len(corpus.origins), len(corpus.forest.problems)
    summary = f"{sentences:,} sentences, {unreadable:,} unreadable, {len(findings):,} flagged."
    if unreadable < sentences:
        summary += f" Tag set: {study.tagset.name} ({study.tagset.title})."
    click.echo(summary, err=True)


def _records(corpus: Loaded, findings: list[Finding]) -> Iterator[Record]:
    nodes = np.array([finding.node for finding in findings], np.int64)
    places = zip(corpus.forest.sentence[nodes].tolist(), corpus.forest.paths(nodes), strict=True)
    for finding, (tree, path) in zip(findings, places, strict=True):
        file, line = corpus.origins[tree]
        yield {
            "tree": tree,
            "path": path,
            "file": file,
            "line": line,
            "detector": finding.flag.detector,
            "rule": finding.flag.rule,
            "score": finding.score,
            "reason": finding.reason.text(),
            "suggestion": suggested(corpus.forest, finding, path),
            "kind": finding.kind,
        }


def _jsonl(records: Iterator[Record]) -> Iterator[bytes]:
    return (orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)


def _table(records: Iterator[Record]) -> Iterator[bytes]:
    controls = dict.fromkeys([*range(32), *range(127, 160)], " ")  # a word must not steer the terminal
    rows = [(f"{round(r['score'], 3):g}", f"{r['file']}:{r['line']}", r["reason"].translate(controls)) for r in records]
    width = max((len(place) for _score, place, _reason in rows), default=5)
    for score, place, reason in [("score", "place", "reason"), *rows]:
        yield f"{score:>7}  {place:{width}}  {reason}\n".encode()


def _csv(records: Iterator[Record]) -> Iterator[bytes]:
    def as_text(value: Any) -> Any:
        """Keep a spreadsheet from running a cell as a formula, or from spilling a long one into the next row."""
        if not isinstance(value, str):
            return value
        return fitted(f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value)

    columns = ["tree", "path", "file", "line", "detector", "rule", "score", "reason", "suggestion", "kind"]
    text = io.StringIO()
    rows = ([as_text(list(record[name]) if name == "path" else record[name]) for name in columns] for record in records)
    csv.writer(text).writerows([columns, *rows])
    yield text.getvalue().encode("utf-8-sig")  # without the byte-order mark, Excel takes it for a legacy encoding


@click.command()
@reads_paths
@click.option("--to", type=click.Choice(formats.FORMATS), required=True)
def convert(paths: Sequence[Path], encoding: str, to: str) -> None:
    """Write the sentences in another format."""
    with naming_passed_over() as passed_over, progress_bar() as report:
        documents = read_paths(paths, encoding, passed_over, report)
        sources = [source for document in documents for source in _sources(document)]
        corpus = load(documents)
    if to == "penn":
        warn_of_unreadable(corpus)
    write(formats.convert(corpus.forest, sources, to))


def _sources(document: Document) -> Iterator[formats.Source]:
    sentences = zip(document.places, document.identifiers, document.written, strict=True)
    for (_start, _end, line), identifier, text in sentences:
        yield formats.Source(document.name, line, identifier, text)


@click.command()
@click.argument("pattern")
@reads_paths
@click.option(
    "--by", type=click.Choice(["pattern", "word", "rule", BY_IDENTIFIER]), default="pattern", show_default=True
)
@click.option("--count", is_flag=True, help="Print only the number of matches.")
@takes_tagset
def search(pattern: str, paths: Sequence[Path], encoding: str, by: str, count: bool, tagset: str | Tagset) -> None:
    """List the nodes that match a tgrep pattern, a word or a rule, or the sentences with an identifier."""
    if by == BY_IDENTIFIER:
        with naming_passed_over() as passed_over, progress_bar() as report:
            lines = list(_identified(read_paths(paths, encoding, passed_over, report), pattern))
        write([b"%d\n" % len(lines)] if count else lines)
        return
    nothing = read_forest([])
    Index(nothing, choose(nothing, tagset)).search(by, pattern)  # a bad query fails before the reading
    with naming_passed_over() as passed_over, progress_bar() as report:
        corpus = load(read_paths(paths, encoding, passed_over, report))
        report("Searching", 0.7)
        nodes = Index(corpus.forest, choose(corpus.forest, tagset)).search(by, pattern)
    warn_of_unreadable(corpus)
    write([b"%d\n" % len(nodes)] if count else _matches(corpus, nodes))


def _identified(documents: Sequence[Document], query: str) -> Iterator[bytes]:
    """Yield each sentence with this identifier on one line, be it readable or not."""
    wanted = spellings(query)
    for document in documents:
        for source in _sources(document):
            if source.identifier in wanted:
                yield f"{source.file}:{source.line}\t{' '.join(source.written.split())}\n".encode()


def _matches(corpus: Loaded, nodes: Ints) -> Iterator[bytes]:
    forest = corpus.forest
    for sentence, subtree in zip(forest.sentence[nodes].tolist(), formats.subtrees(forest, nodes), strict=True):
        file, line = corpus.origins[sentence]
        yield f"{file}:{line}\t{subtree}\n".encode()
