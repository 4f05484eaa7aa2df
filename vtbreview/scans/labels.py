"""The labels that a corpus uses: their counts, the searches behind those, and a tag set to start from."""

from dataclasses import replace

from detection.findings import Kind, Study
from detection.ranking.links import category_pattern
from detection.treebank import tagset
from detection.treebank.head_marks import HEAD_MARKS
from detection.treebank.label_counts import TABLES, only_on
from detection.treebank.labels import Label
from detection.treebank.search.pattern import escaped
from detection.treebank.tagset import Tagset
from detection.treebank.tagset_files import is_label
from vtbreview.corpora import snapshot
from vtbreview.corpora.models import Corpus
from vtbreview.scans.models import LabelCounts, State

type Counts = dict[str, dict[str, int]]  # by the tag set's table, and then by label
type Names = dict[str, list[str]]  # by the tag set's table


def counts_of(corpus: Corpus) -> Counts:
    """Return the last scan's counts. A scan by an earlier version left none."""
    return LabelCounts.objects.filter(scan__corpus=corpus).values_list("counts", flat=True).first() or {}


def pattern_for(table: str, name: str) -> str:
    """Return the search that finds what `counts_of` counts."""
    if table == "functions":
        return rf"/^\p{{L}}.*[-=]{escaped(name)}([-=]|$)/ < *"
    daughter = "(* < *)" if table == "phrases" else "(* !< *)"
    return f"{category_pattern(name)} < {daughter}"


def share_known(shown: Tagset, counts: Counts) -> float:
    """Return the share of the counted nodes whose category is in the set."""
    uses = [each for table in ("phrases", "words") for each in counts.get(table, {}).items()]
    total = sum(count for _name, count in uses)
    return sum(count for name, count in uses if shown.knows(name)) / total if total else 1


def own_typos(study: Study) -> Names | None:
    """In a study by the corpus's own labels, return those that look mistyped wherever they occur."""
    if study.tagset.name != tagset.OWN:
        return None
    return only_on(study.forest, study.mistyped) if len(study.forest) else {table: [] for table in TABLES}


def starting_point(corpus: Corpus, name: str = "") -> Tagset:
    """Return the named tag set or else the corpus's, ready to be edited."""
    if not name and corpus.edited_tagset:
        return corpus.edited_tagset
    name = name or corpus.tagset.name
    return _own_labels(corpus) if name == tagset.OWN else tagset.load(name)


def _own_labels(corpus: Corpus) -> Tagset:
    """Leave out the typos, which saving would make legal, unless a reviewer has called one a false alarm."""
    own, typos = _own_labels_and_typos(corpus)
    cleared = corpus.occurrences.filter(finding__kind=Kind.MISTYPED_LABEL, state=State.FALSE_ALARM)
    labels = [Label.parse(label) for label in cleared.values_list("label", flat=True).distinct()]
    categories = {label.category for label in labels}
    functions = {name for label in labels for name in label.functions}

    def sound(table: str, cleared: set[str]) -> dict[str, str]:
        left_out = set(typos.get(table, ())) - cleared
        return {name: "" for name in sorted(getattr(own, table)) if is_label(name) and name not in left_out}

    words, kept = sound("words", categories), sound("functions", functions)
    return replace(
        own,
        phrases=sound("phrases", categories),
        words=words,
        functions=kept,
        ignored=[name for name in own.ignored if name in words],
        head_mark=next((mark for mark in HEAD_MARKS if mark in kept), ""),
    )


def _own_labels_and_typos(corpus: Corpus) -> tuple[Tagset, Names]:
    """Read the trees only if the last scan went by another tag set, or noted no typos."""
    if not corpus.labels:  # no scan has finished
        return corpus.tagset, {}
    counts = LabelCounts.objects.filter(scan__corpus=corpus, scan__tagset=tagset.OWN)
    scan, noted = counts.values_list("scan", "own_typos").first() or (None, None)
    if noted is not None and corpus.tagset.name == tagset.OWN:
        return corpus.tagset, noted
    forest = snapshot.take(corpus.sentences).forest
    study = Study(forest, tagset.choose(forest, tagset.OWN))
    typos = own_typos(study) or {}
    counts.filter(scan=scan).update(own_typos=typos)
    return study.tagset, typos
