"""Syllables that the corpus nearly always joins into one word, or nearly always writes as several."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from detection.arrays import Ints, group, mix
from detection.chances import slip_chance
from detection.detectors.usage import NEARLY_ALWAYS
from detection.findings import Finding, Fix, Flag, Kind, Study
from detection.messages import Message, _
from detection.treebank.edits import Edit
from detection.treebank.features import at
from detection.treebank.forest import NONE, Forest
from detection.treebank.head_marks import mark_of
from detection.treebank.labels import Label
from detection.treebank.search.pattern import quoted
from detection.treebank.vocabulary import JOINERS, Vocabulary

USUALLY_JOINED = _("“{word}” is one word {usual_times}, but {parts} {times}.")
USUALLY_SPLIT = _("{parts} stand side by side {usual_times}, but are one word {times}.")
JOIN = _("Change the words: join {parts} as {tag}")
SPLIT = _("Change the words: split “{word}” into {parts}")
LAST_OF_LIST = _("{others} and “{last}”")
MOST_PARTS = 5
REGULAR = 3  # occurrences from which a pattern of tags is taken to be meant

Parts = tuple[str, ...]  # folded words that together spell one word


def find(study: Study, vocabulary: Vocabulary) -> Iterator[Finding]:
    if not vocabulary.joins_syllables:
        return
    segmentation = _Segmentation(study.forest, vocabulary)
    for parts, starts in _runs_that_spell_a_word(study.forest).items():
        words = vocabulary.nodes(" ".join(parts))
        runs = np.array(starts)[:, None] + np.arange(len(parts))  # sister words are consecutive nodes
        if len(words) >= NEARLY_ALWAYS * len(runs):
            yield from segmentation.joins(parts, runs, words)
        elif len(runs) >= NEARLY_ALWAYS * len(words):
            yield from segmentation.splits(parts, runs, words)


def _runs_that_spell_a_word(forest: Forest) -> dict[Parts, list[int]]:
    """Return the first node of each run of sister words that the corpus also has as one word."""
    words, word = forest.folded
    compounds = {each for each in words if " " in each}
    beginnings = {each[:place] for each in compounds for place, letter in enumerate(each) if letter == " "}
    runs: dict[Parts, list[int]] = defaultdict(list)
    starts = np.flatnonzero(np.array([each in beginnings for each in words])[word])
    for width in range(2, MOST_PARTS + 1):
        following = forest.right[starts + width - 2]
        starts = starts[(following != NONE) & ~forest.is_phrase[following]]
        number, examples = group(mix(*(word[starts + step] for step in range(width))))
        distinct = [tuple(words[each] for each in word[start : start + width]) for start in starts[examples].tolist()]
        complete = np.array([" ".join(parts) in compounds for parts in distinct], bool)[number]
        for start, which in zip(starts[complete].tolist(), number[complete].tolist(), strict=True):
            runs[distinct[which]].append(start)
        starts = starts[np.array([" ".join(parts) in beginnings for parts in distinct], bool)[number]]
    return runs


class _Segmentation:
    """Compares the two ways to write some `parts`: as `words`, and as `runs`, which has a row of sisters for each."""

    def __init__(self, forest: Forest, vocabulary: Vocabulary) -> None:
        self.forest, self.vocabulary = forest, vocabulary

    def joins(self, parts: Parts, runs: Ints, words: Ints) -> Iterator[Finding]:
        tag, capitals = self.vocabulary.commonest_tag(words), self._capitals(words[:, None])
        patterns = Counter(map(self._tags, runs))
        flag = Flag("word", f"{' | '.join(parts)} ⇒ {' '.join(parts)}", (int(words[0]),))
        links = {"times": _run_link(parts), "usual_times": _run_link([" ".join(parts)])}
        for run in runs[self.forest.is_word[runs].all(axis=1)]:
            tags, written = self._tags(run), self._written(run)
            has_own_tags = tag not in tags or patterns[tags] >= REGULAR
            if not self._capitals([run]) <= capitals or (has_own_tags and self._is_free_combination(run, runs)):
                continue
            word, labels = self.vocabulary.joined(" ".join(written)), self._labels(run)
            functions = tuple(dict.fromkeys(name for label in labels for name in label.functions))
            indices = {label.coindex for label in labels} - {""}
            if len(indices) > 1:  # what two different traces point to is no one word
                continue
            edit = Edit("resegment", width=len(run), text=f"({Label(tag, functions, ''.join(indices))} {word})")
            values = {"word": word, "parts": _listed(written), "times": len(runs), "usual_times": len(words)}
            fix = Fix(Message(JOIN, {"parts": _listed(written), "tag": tag}), edit)
            chance = slip_chance(len(runs), len(words))
            yield Finding(int(run[0]), chance, flag, Message(USUALLY_JOINED, values, links), (fix,), kind=Kind.WORD)

    def splits(self, parts: Parts, runs: Ints, words: Ints) -> Iterator[Finding]:
        ((tags, _count),) = Counter(map(self._tags, runs)).most_common(1)
        known_tags, capitals = set(self._tags(runs.ravel())), self._capitals(runs)
        marked = [i for run in runs for i, label in enumerate(self._labels(run)) if mark_of(str(label))]
        flag = Flag("word", f"{' '.join(parts)} ⇒ {' | '.join(parts)}", (int(self.forest.mother[runs[0, 0]]),))
        links = {"times": _run_link([" ".join(parts)]), "usual_times": _run_link(parts)}
        for node in words[self.forest.is_word[words]].tolist():
            (label,), (word,) = self._labels([node]), self._written([node])
            if label.category not in known_tags or not self._capitals([[node]]) <= capitals:
                continue  # an idiom or a name, which only sounds like the phrase
            syllables = iter(JOINERS.sub(" ", word).split())
            written = [self.vocabulary.joiner.join(islice(syllables, part.count(" ") + 1)) for part in parts]
            labels = [Label(tag) for tag in tags]
            head = Counter(marked).most_common(1)[0][0] if marked else 0
            labels[head] = label._replace(category=tags[head])
            text = " ".join(f"({each} {part})" for each, part in zip(labels, written, strict=True))
            values = {"parts": _listed(written), "times": len(words), "usual_times": len(runs)}
            fix = Fix(Message(SPLIT, {"word": word, "parts": _listed(written)}), Edit("resegment", text=text))
            chance = slip_chance(len(words), len(runs))
            yield Finding(node, chance, flag, Message(USUALLY_SPLIT, values, links), (fix,), kind=Kind.WORD)

    def _is_free_combination(self, run: Ints, runs: Ints) -> bool:
        """Tell whether each word has its tag elsewhere too, and such a mother often has these tags side by side."""
        in_runs = (self.forest.category[runs] == self.forest.category[run]).sum(axis=0)
        return bool(
            (self._tagged_words[run] > in_runs).all() and (self._tag_pairs[run[:-1]] >= len(runs) + REGULAR).all()
        )

    @cached_property
    def _tagged_words(self) -> Ints:
        """Node -> how often its word has its category."""
        number = group(mix(self.forest.folded[1], self.forest.category))[0]
        return np.bincount(number)[number]

    @cached_property
    def _tag_pairs(self) -> Ints:
        """Node -> how often its category stands before its right sister's, under its mother's."""
        category = self.forest.category
        number = group(mix(at(category, self.forest.mother), category, at(category, self.forest.right)))[0]
        return np.bincount(number)[number]

    def _capitals(self, runs: Ints | list[Ints] | list[list[int]]) -> set[bool]:
        """Tell for each run whether it has capitals after its first letter, as `anh Hùng` has and `anh hùng` not."""
        texts = {"".join(self._written(run))[1:] for run in runs}
        return {text != text.lower() for text in texts}

    def _written(self, nodes: Ints | list[int]) -> list[str]:
        return [self.forest.words[word] for word in self.forest.word[nodes]]

    def _labels(self, nodes: Ints | list[int]) -> list[Label]:
        return [Label.parse(self.forest.labels[label]) for label in self.forest.label[nodes]]

    def _tags(self, nodes: Ints) -> tuple[str, ...]:
        return tuple(self.forest.categories[category] for category in self.forest.category[nodes])


def _listed(words: list[str]) -> Message:
    return Message(LAST_OF_LIST, {"others": ", ".join(f"“{word}”" for word in words[:-1]), "last": words[-1]})


def _run_link(parts: Parts | list[str]) -> tuple[str, str]:
    """Return the search for the first of these words, where the others follow it as sisters."""
    tags = [f"* < (i@{quoted(part, always=True)} !< *)" for part in parts]
    return "pattern", " $. (".join(tags) + ")" * (len(parts) - 1)
