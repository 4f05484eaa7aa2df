"""Score repairs by their likelihood and by that of the slip which they undo, and drop the unsound ones."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from detection.arrays import Floats, Ints, Mask, Records, group, mix
from detection.ranking.alternatives import is_rejected
from detection.structure import models, proposals, weights
from detection.structure.trees import LEFT_EDGE, LOWER, RAISE, RELABEL, UNWRAP, WRAP, Treebank
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE
from detection.treebank.labels import without_index

MOVES = (RAISE, LOWER)
STEP = 2.0  # the log odds against each further level, sister or label that a slip must have involved
BRACKET_LABEL = 0.5  # the weight of `_log_label_probability`
TELLING = 2  # a word speaks for a tag that it has this many times as often as words in general


class Places(NamedTuple):
    """The forest's nodes that each repair concerns."""

    first: Ints
    mother: Ints  # the one that `first` has now
    target: Ints  # its new one, or for a new phrase that phrase's mother
    flagged: Ints  # the phrase that is unwrapped, or else `first`


class Scored(NamedTuple):
    repairs: Records
    places: Places
    scores: Floats  # the log likelihood ratio, with the log probability of the slip; above 0, and the highest first


def scored(of: NodeFeatures) -> Scored:
    treebank, chains = Treebank.of(of), models.chains_of(models.MODELS)
    repairs = proposals.proposals(of, treebank)
    log_ratios = weights.log_ratios(repairs, models.gains(treebank, chains, models.counted(treebank, chains), repairs))
    places = _places(of, repairs)
    scores = log_ratios + _log_channel(of, repairs, places)
    unwanted = _relabelling_is_better(of, repairs, places, scores)
    unwanted |= _loses_an_index(of, repairs, places) | _crosses_metadata(of, repairs, places)
    unwanted |= _retags_blindly(of, repairs, places)
    unwanted |= is_rejected(of, repairs["phrase_label"]) | is_rejected(of, repairs["new_label"])
    likely = np.flatnonzero((scores > 0) & (repairs["operation"] != RELABEL) & ~unwanted)
    order = likely[np.argsort(-scores[likely], kind="stable")]
    return Scored(repairs[order], Places(*(each[order] for each in places)), scores[order])


def _places(of: NodeFeatures, repairs: Records) -> Places:
    start = of.forest.first[repairs["sentence"]]
    first = start + repairs["first"]
    mother = of.forest.mother[first]
    target = np.where(repairs["operation"] == WRAP, mother, start + repairs["target"])
    return Places(first, mother, target, np.where(repairs["operation"] == UNWRAP, mother, first))


def _log_channel(of: NodeFeatures, repairs: Records, places: Places) -> Floats:
    """Return the log probability, up to a constant, of the slip that each repair would undo. It is at most 0."""
    is_move = np.isin(repairs["operation"], MOVES)
    # The simplest slip misplaces one closing bracket. At a left edge, it takes an opening one with its label.
    steps = is_move * (repairs["levels"] - 1 + repairs["width"] - 1 + (repairs["edge"] == LEFT_EDGE))
    steps += repairs["new_label"] != NONE
    # A needless bracket has a fitting label, and the more daughters it holds, the more it looks meant.
    needless = BRACKET_LABEL * _log_label_probability(of)[places.mother] - (repairs["width"] - 1)
    return np.where(repairs["operation"] == UNWRAP, needless, 0) - STEP * steps


def _log_label_probability(of: NodeFeatures) -> Floats:
    """Node -> log P(its label | its first and last daughter), itself left out; 0 for a word.

    So a rare or wrong label does not make a phrase needless.
    """
    phrases = np.flatnonzero(of.forest.is_phrase)
    label, first, last = (of.label[each] for each in (phrases, phrases + 1, of.last_daughter[phrases]))

    def times(*columns: Ints) -> Ints:
        number = group(mix(*columns))[0]
        return np.bincount(number)[number]

    def given(context: tuple[Ints, ...], in_shorter_context: Floats) -> Floats:
        return (times(*context, label) - 1 + in_shorter_context) / times(*context)

    prior = times(label) / len(phrases)
    result = np.zeros(len(of.forest), np.float32)
    result[phrases] = np.log(given((first, last), (given((first,), prior) + given((last,), prior)) / 2))
    return result


def _relabelling_is_better(of: NodeFeatures, repairs: Records, places: Places, scores: Floats) -> Mask:
    """Tell the repairs that gain less than another label nearby would. There the error is not one of structure."""
    relabels = repairs["operation"] == RELABEL
    best = np.zeros(len(of.forest) + 1)  # node -> the best relabelling of it or of a daughter
    for nodes in (places.first, places.mother):
        np.maximum.at(best, nodes[relabels], scores[relabels])
    return np.maximum(best[places.mother], best[places.first]) >= scores


def _crosses_metadata(of: NodeFeatures, repairs: Records, places: Places) -> Mask:
    """The models pass over a `CODE` node, but a move cannot, and nothing says on which side it belongs."""
    last = places.first + repairs["last"] - repairs["first"]
    neighbours = np.stack([of.leaf(places.first, -1), of.leaf(last, 1)])
    is_inner_metadata = np.append(of.forest.is_metadata & (of.forest.depth > 1), False)  # NONE lands on the last
    return np.isin(repairs["operation"], MOVES) & is_inner_metadata[neighbours].any(axis=0)


def _loses_an_index(of: NodeFeatures, repairs: Records, places: Places) -> Mask:
    indexed = np.array([without_index(label) != label for label in of.forest.labels])
    return np.asarray((repairs["operation"] == UNWRAP) & indexed[of.forest.label[places.mother]])


def _retags_blindly(of: NodeFeatures, repairs: Records, places: Places) -> Mask:
    """Tell the repairs that give a word another category, though the word does not speak for it.

    Any tree can be made likely by changing its tags, where words are placeholders or common under every tag.
    """
    words = np.flatnonzero(~of.forest.is_phrase)
    shape = (len(of.words), len(of.labels))
    times = csr_array((np.ones(len(words)), (of.word[words], of.label_category[of.label[words]])), shape)
    word = of.word[places.first]
    old, new = of.label_category[of.label[places.first]], of.label_category[repairs["new_label"]]
    retags = np.flatnonzero((repairs["new_label"] != NONE) & (word > 0) & (old != new))
    blind = np.zeros(len(repairs), bool)
    if len(retags):
        word, new = word[retags], new[retags]
        share, in_general = times[word, new] / times.sum(axis=1)[word], times.sum(axis=0)[new] / len(words)
        blind[retags] = share < np.minimum(TELLING * in_general, 1 / 2)
    return blind
