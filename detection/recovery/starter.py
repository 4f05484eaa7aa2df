"""A flat tree for a plain sentence: its words, segmented and tagged as the corpus would."""

import math
from typing import NamedTuple

import regex
from nltk import Tree

from detection.recovery.lexicon import START, Lexicon
from detection.recovery.model import Model
from detection.treebank.round_brackets import PENN, SPELLINGS, Spelling, spelling_of_tags
from detection.treebank.tagset import Tagset

# A syllable or a number, with any marks inside it (TP.HCM, 30/4, 2,5); an ellipsis or a dash; or one other mark.
TOKEN = regex.compile(r"\w+(?:(?:[-./'’&]|(?<=\d)[,:](?=\d))\w+)*|\.{2,}|-{2,}|[^\s\x1c-\x1f]")
LONGEST_WORD = 5  # tokens
LONGEST_SENTENCE = 3000  # characters


class Sequence(NamedTuple):
    """Words or tags for the beginning of a sentence."""

    log_probability: float
    items: tuple[str, ...]


def starter_tree(text: str, model: Model, tagset: Tagset) -> Tree | None:
    if len(text) > LONGEST_SENTENCE or not model.lexicon:
        return None
    words = segment(text, model.lexicon)
    brackets = dict(zip("()", _round_brackets(model, tagset), strict=True))
    words = [brackets.get(word, word) for word in words]
    leaves = [Tree(label, [word]) for label, word in zip(tag(words, model.lexicon), words, strict=True)]
    for leaf in leaves:
        if leaf[0] in brackets.values() and leaf[0] not in model.lexicon:
            leaf.set_label(leaf[0])
    return Tree(model.grammar.wrapper_label, [Tree(model.grammar.top_label, leaves)]) if leaves else None


def segment(text: str, lexicon: Lexicon) -> list[str]:
    """Return the likeliest words under a unigram model, each with the corpus's joiner between its syllables."""
    tokens = list(TOKEN.finditer(text))
    best = [Sequence(0.0, ())]  # for each number of tokens
    for last, token in enumerate(tokens):
        ways = []
        for first in range(max(0, last + 1 - LONGEST_WORD), last + 1):
            word = lexicon.joiner.join(text[tokens[first].start() : token.end()].split())
            if first == last or (lexicon.could_be_word(word) and not {"(", ")"} & set(word)):
                before = best[first]
                ways.append(Sequence(before.log_probability + lexicon.log_probability(word), (*before.items, word)))
        best.append(max(ways))
    return list(best[-1].items)


def tag(words: list[str], lexicon: Lexicon) -> list[str]:
    """Return the likeliest tags under a bigram hidden Markov model, by Viterbi's algorithm."""
    best = {START: Sequence(0.0, ())}  # for each last tag
    for word in words:
        following = {}
        for label in lexicon.likely_tags(word):
            score, tags = max(
                (so_far.log_probability + math.log(lexicon.next_tag.probability(label, (last,))), so_far.items)
                for last, so_far in best.items()
            )
            following[label] = Sequence(score + lexicon.log_emission(label, word), (*tags, label))
        best = following
    return list(max(best.values()).items)


def _round_brackets(model: Model, tagset: Tagset) -> Spelling:
    """Follow the corpus's words if it has any brackets, or else its tags, or else its tag set."""
    in_words = next((spelling for spelling in SPELLINGS if spelling.opening in model.lexicon), None)
    return in_words or spelling_of_tags(model.grammar.tags) or spelling_of_tags(tagset.words) or PENN
