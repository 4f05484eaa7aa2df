"""The labels that a corpus uses: their counts, the searches behind those, and a tag set to start from."""

from collections import Counter
from dataclasses import replace

from detection.findings import Kind
from detection.ranking.links import category_pattern
from detection.treebank import tagset
from detection.treebank.head_marks import HEAD_MARKS
from detection.treebank.labels import Label
from detection.treebank.search.pattern import escaped
from detection.treebank.tagset import Tagset
from detection.treebank.tagset_files import is_label
from vtbreview.corpora import snapshot
from vtbreview.corpora.models import Corpus
from vtbreview.scans.models import LabelCounts, State

type Counts = dict[str, dict[str, int]]  # by the tag set's table, and then by label


def counts_of(corpus: Corpus) -> Counts:
    """Return the last scan's counts. A scan by an earlier version left none."""
    return LabelCounts.objects.filter(scan__corpus=corpus).values_list("counts", flat=True).first() or {}


def pattern_for(table: str, name: str) -> str:
    """Return the search that finds what `counts_of` counts."""
    if table == "functions":
        return rf"/^\p{{L}}.*[-=]{escaped(name)}([-=]|$)/ < *"
    daughter = "(* < *)" if table == "phrases" else "(* !< *)"
    return f"{category_pattern(name)} < {daughter}"


def starting_point(corpus: Corpus, name: str = "") -> Tagset:
    """Return the named tag set or else the corpus's, ready to be edited."""
    if not name and corpus.edited_tagset:
        return corpus.edited_tagset
    name = name or corpus.tagset.name
    return _own_labels(corpus) if name == tagset.OWN else tagset.load(name)


def _own_labels(corpus: Corpus) -> Tagset:
    """Leave out the labels that are flagged as mistyped wherever they occur, which saving would make legal."""
    own = corpus.tagset
    if own.name != tagset.OWN:
        own = tagset.choose(snapshot.take(corpus.sentences).forest, tagset.OWN)
    flagged = corpus.occurrences.filter(listed=True, finding__kind=Kind.MISTYPED_LABEL)
    flagged = flagged.exclude(state__in=[State.FALSE_ALARM, State.QUIET, State.RESERVE])
    labels = [Label.parse(label) for label in flagged.values_list("label", flat=True)]
    categories = Counter(label.category for label in labels)
    functions = Counter(name for label in labels for name in set(label.functions))
    counts = counts_of(corpus)

    def sound(table: str, mistyped: Counter[str]) -> dict[str, str]:
        typos = {name for name, count in counts.get(table, {}).items() if count <= mistyped[name]}
        return {name: "" for name in sorted(getattr(own, table)) if is_label(name) and name not in typos}

    kept = sound("functions", functions)
    return replace(
        own,
        phrases=sound("phrases", categories),
        words=sound("words", categories),
        functions=kept,
        ignored=list(filter(is_label, own.ignored)),
        head_mark=next((mark for mark in HEAD_MARKS if mark in kept), ""),
    )
