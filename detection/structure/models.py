"""Models of a tree's events, each a chain of ever longer contexts, and how much likelier a repair is by each.

These are head-lexicalised Markov grammars. A sentence's own events are always left out of the counts.
"""

from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints, Records
from detection.structure import counts
from detection.structure.compiling import compiled
from detection.structure.counts import UNSEEN, add_all, extended, smoothed
from detection.structure.events import ANY, ATTRIBUTES, DEPENDENT, JUNCTION, PHRASE, WORD, Of, events_of
from detection.structure.trees import Treebank, load, repaired


class Model(NamedTuple):
    sort: int  # of the events that it predicts
    outcome: str
    contexts: tuple[str, ...]  # each adds attributes to the one before


MODELS = [
    Model(ANY, "daughter", ("mother_category", "left_category", "mother left", "second_left", "all_left")),
    Model(ANY, "daughter", ("mother_category left_category", "mother grandmother", "left aunt")),
    Model(ANY, "daughter", ("mother_category past_head", "mother head_tag", "phrases_left")),
    Model(ANY, "daughter", ("mother_category past_head", "head_tag left_category", "head_word")),
    Model(ANY, "daughter", ("mother_category left_category", "tag_before left_length", "word_before")),
    Model(
        DEPENDENT,
        "daughter_word",
        ("daughter_tag", "daughter_category mother_category past_head", "daughter head_tag", "head_word"),
    ),
    Model(DEPENDENT, "daughter_tag", ("daughter_category", "daughter mother_category past_head", "mother head_tag")),
    Model(JUNCTION, "junction", ("first_tag", "tag_before", "first_word", "word_before")),
    Model(WORD, "mother", ("daughter", "daughter_word", "left right")),
    Model(PHRASE, "daughter_length", ("daughter_category", "daughter mother_category", "right")),
]

# For compiled code, each attribute of a context is a step, and a context is complete at its last step.
STEP = np.dtype(
    [(name, np.int32) for name in ("model", "sort", "outcome", "attribute", "completes")],
)


class Chains(NamedTuple):
    steps: Records
    start: Ints  # model -> its first step; one more entry marks the end


def chains_of(models: list[Model]) -> Chains:
    steps = [
        (number, model.sort, Of[model.outcome.upper()], Of[name.upper()], name == context.split()[-1])
        for number, model in enumerate(models)
        for context in model.contexts
        for name in context.split()
    ]
    records = np.array(steps, STEP)
    return Chains(records, np.searchsorted(records["model"], np.arange(len(models) + 1)))


def counted(treebank: Treebank, chains: Chains) -> Records:
    """Return the table of all the treebank's events."""
    most_keys = 4 * int(chains.steps["completes"].sum())  # of a node: 2 events, each with a context and an outcome
    keys_of_sentence = most_keys * int(np.diff(treebank.first).max())
    table, sentence = counts.new_table(len(treebank.label)), 0
    while sentence < len(treebank.first) - 1:
        table = counts.with_room(table, 2 * keys_of_sentence)
        sentence = _count_from(treebank, chains, table, sentence, counts.room(table) - keys_of_sentence)
    return table


@compiled
def _count_from(treebank: Treebank, chains: Chains, table: Records, sentence: int, room: int) -> int:
    """Count sentences while there is room, and return the first that is left."""
    while sentence < len(treebank.first) - 1 and room > 0:
        room -= add_all(table, _observed(chains, events_of(treebank, load(treebank, sentence))), 1)
        sentence += 1
    return sentence


@compiled
def _observed(chains: Chains, events: Ints) -> Ints:
    """Return a row for each model's contexts of each event: the context's key, and the outcome."""
    observed, size = np.empty((len(events) * len(chains.steps), 2), np.int64), 0
    for row in range(len(events)):
        for model in range(len(chains.start) - 1):
            if events[row, Of.SORTS] & chains.steps[chains.start[model]].sort:
                context = extended(0, model)
                for place in range(chains.start[model], chains.start[model + 1]):
                    step = chains.steps[place]
                    context = extended(context, events[row, step.attribute])
                    if step.completes:
                        observed[size, 0], observed[size, 1] = context, events[row, step.outcome]
                        size += 1
    return observed[:size]


@compiled
def log_probability(chains: Chains, table: Records, model: int, events: Ints, row: int) -> float:
    """Return 0 for an event that the model does not predict."""
    if not events[row, Of.SORTS] & chains.steps[chains.start[model]].sort:
        return 0.0
    context, probability = extended(0, model), UNSEEN
    for place in range(chains.start[model], chains.start[model + 1]):
        step = chains.steps[place]
        context = extended(context, events[row, step.attribute])
        if step.completes:
            probability = smoothed(table, context, events[row, step.outcome], probability)
    return float(np.log(probability))


@compiled
def gains(treebank: Treebank, chains: Chains, table: Records, repairs: Records) -> Floats:
    """Compare each repair, in the order of the sentences, with the tree as it stands, on the events that differ.

    The shape is (repairs, 2, models): the gain in total log probability, and the gain in that of the least likely
    event. Above 0, the repaired tree is the likelier.
    """
    models = len(chains.start) - 1
    result = np.zeros((len(repairs), 2, models), np.float32)
    number = 0
    while number < len(repairs):
        sentence = repairs[number].sentence
        tree = load(treebank, sentence)
        events = events_of(treebank, tree)
        own = _observed(chains, events)
        add_all(table, own, -1)
        while number < len(repairs) and repairs[number].sentence == sentence:
            new_events = events_of(treebank, repaired(treebank, tree, repairs[number]))
            _compare(chains, table, events, new_events, result[number])
            number += 1
        add_all(table, own, 1)
    return result


@compiled
def _compare(chains: Chains, table: Records, old: Ints, new: Ints, gain: Floats) -> None:
    rows = [row for row in range(len(old)) if _rows_differ(old, new, row)]
    for model in range(len(chains.start) - 1):
        old_least = new_least = 0.0
        for row in rows:
            if _differ_for(chains, model, old, new, row):
                before = log_probability(chains, table, model, old, row)
                after = log_probability(chains, table, model, new, row)
                gain[0, model] += after - before
                old_least, new_least = min(old_least, before), min(new_least, after)
        gain[1, model] = new_least - old_least


@compiled
def _rows_differ(old: Ints, new: Ints, row: int) -> bool:
    differences = 0
    for attribute in range(ATTRIBUTES):
        differences += old[row, attribute] != new[row, attribute]
    return differences > 0


@compiled
def _differ_for(chains: Chains, model: int, old: Ints, new: Ints, row: int) -> bool:
    first = chains.steps[chains.start[model]]
    if (old[row, Of.SORTS] ^ new[row, Of.SORTS]) & first.sort or old[row, first.outcome] != new[row, first.outcome]:
        return True
    for place in range(chains.start[model], chains.start[model + 1]):
        attribute = chains.steps[place].attribute
        if old[row, attribute] != new[row, attribute]:
            return True
    return False
