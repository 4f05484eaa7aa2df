"""Try an edit on a draft, without storing anything."""

from collections import Counter
from typing import Any

from detection.treebank.difference import Difference
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.forest import NONE
from detection.treebank.reader import read_forest
from detection.treebank.rules import rule_classes
from detection.treebank.trees import parse
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections import conventions, guards
from vtbreview.corrections.services.saving import laid_out
from vtbreview.scans.rules import rule_counts


def preview(corpus: Corpus, sentence: Sentence, text: str, edit: Edit | None) -> dict[str, Any]:
    """Apply an edit to a draft, and compare the result with the saved sentence. Nothing is stored."""
    tree, path = apply(parse(text), edit) if edit else (parse(text), None)
    conventions.check_roots(sentence, tree)
    text = laid_out(sentence, tree, text)
    parse(text)  # an edit may have taken it past a limit
    forest = read_forest([sentence.text, text])
    difference, classes = Difference(forest, 0, 1), rule_classes(forest, corpus.tagset, 0)
    before, after = difference.outlines()
    old, new = ([classes.names[i] for i in classes.of_node[forest.nodes(k)] if i != NONE] for k in (0, 1))
    counts = rule_counts(corpus)
    labels = {forest.labels[label] for label in forest.label[forest.nodes(1)][1:]}
    labels -= {forest.labels[label] for label in forest.label[forest.nodes(0)]}
    return {
        "text": text,
        "tree": after,
        "before": before,
        "path": path,
        "changed": guards.is_changed(sentence, text),
        "words_changed": guards.words_changed(corpus, sentence, text),
        "rules": [{"rule": rule, "count": counts.get(rule, 0)} for rule in Counter(new) - Counter(old)],
        "unknown_labels": sorted(label for label in labels if not corpus.tagset.allows(label)),
    }
