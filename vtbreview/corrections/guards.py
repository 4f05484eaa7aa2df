"""What an edited tree must pass before it is previewed, saved, or written by a bulk fix."""

from detection.messages import Refusal, _
from detection.recovery.wording import keeps_words
from detection.treebank.difference import real_words
from detection.treebank.trees import parse, tree_at
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections import conventions, repairing
from vtbreview.corrections.comparing import read_pairs
from vtbreview.corrections.services.saving import Change, check_storable, laid_out


def prepare(corpus: Corpus, sentence: Sentence, text: str, *, change_words: bool) -> Change:
    tree = parse(text)
    conventions.check_roots(sentence, tree)
    written = laid_out(sentence, tree, text)
    check_storable(sentence, written)
    if not is_changed(sentence, written):
        raise Refusal(_("Nothing has changed."))
    if not change_words and words_changed(corpus, sentence, written):
        raise Refusal(_("The words have changed. Confirm that you mean to change them."))
    return Change(sentence, written)


def is_changed(sentence: Sentence, text: str) -> bool:
    if sentence.problem:
        return True
    forest = read_pairs(((sentence.text, text),))
    return tree_at(forest, 0) != tree_at(forest, 1)


def words_changed(corpus: Corpus, sentence: Sentence, text: str) -> bool:
    if sentence.problem:
        return not keeps_words(sentence.text, text, repairing.model_of(corpus), corpus.tagset)
    forest = read_pairs(((sentence.text, text),))
    return real_words(forest, 0) != real_words(forest, 1)
