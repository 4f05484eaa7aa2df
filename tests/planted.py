"""A detector that flags what a test tells it to, so that any kind of finding can go through a real scan."""

from typing import NamedTuple

from detection.detectors import DETECTORS
from detection.findings import Detector, Finding, Fix, Flag, Kind
from detection.messages import Message
from detection.treebank.edits import Edit
from tests.samples import SOUND_TREES, framed

DETECTOR = "ngram"  # the API takes only the names that it knows
SPLIT_WORD = (
    "(S (NP-SUB (N-H Ðào)) (VP (V-H mua) (NP-DOB (N-H xe) (V đạp) (AP (A mới))) (PP (E-H ở) (NP (N-H chợ lớn)))) (. .))"
)


class Planted(NamedTuple):
    """A flag on the last sentence's node with this label and these words."""

    kind: Kind
    label: str
    words: str
    edits: tuple[Edit, ...] = ()

    def findings(self, forest):
        fixes = tuple(Fix(Message(f"{edit.op} {edit.text}".strip()), edit) for edit in self.edits)
        flag, reason = Flag(DETECTOR, f"{self.label} {self.words}"), Message("This looks wrong.")
        for node in forest.nodes(len(forest.sizes) - 1):
            words = [forest.words[word] for word in forest.word[node : forest.after[node]] if word]
            if (forest.labels[forest.label[node]], " ".join(words)) == (self.label, self.words):
                yield Finding(node, 0.123456, flag, reason, fixes, kind=self.kind)


JOIN = Planted(Kind.WORD, "N-H", "xe", (Edit("join"),))
SPLIT = Planted(Kind.WORD, "N-H", "chợ lớn", (Edit("split", text="chợ|lớn"),))
RESPELL = Planted(Kind.WORD, "N-H", "Ðào", (Edit("respell", text="Đào"),))
HEADLESS = Planted(Kind.HEAD_MARK, "A", "mới", (Edit("head"),))


def plant(lead, monkeypatch, *planted, tree=SPLIT_WORD, **settings):
    """Make and scan a corpus with this tree. Return an occurrence for each of `planted`."""

    def find(study):
        return [finding for each in planted for finding in each.findings(study.forest)]

    monkeypatch.setitem(DETECTORS, DETECTOR, Detector(DETECTOR, "Planted", find))
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, tree])}, detector=DETECTOR, **settings)
    by_rule = {each["rule"]: each for each in lead.occurrences()}
    return [by_rule[f"{each.label} {each.words}"] for each in planted]


def press_1(person, flag):
    """Send what the triage screen sends for the first suggestion."""
    item = person.item(flag)
    fix, sentence = item["fixes"][0], item["sentence"]
    draft = {"text": fix["text"], "version": sentence["version"], "change_words": bool(fix["words"])}
    return person.post(f"sentences/{sentence['id']}/correct/", occurrence=flag["id"], **draft)
