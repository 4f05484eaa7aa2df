"""A lead and two annotators, who send requests and tell the model what the product answered."""

import uuid
from datetime import timedelta
from unittest import mock

from django.core.cache import cache
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize

from tests.promises.model import (
    BACKGROUND,
    MISTYPED,
    NAMES,
    SLOT_AT,
    Model,
    Press,
    Said,
    file_of,
    slots,
)


class Team(RuleBasedStateMachine):
    def __init__(self, people):
        super().__init__()
        self.people, self.lead, self.model = people, people["lead"], Model()
        self.now = timezone.now()
        self.clock = mock.patch.object(timezone, "now", self.tick)
        self.clock.start()
        self.file = {name: dict(MISTYPED) for name in NAMES}
        self.requests, self.shown, self.seen, self.past_days = [], {}, {name: set() for name in people}, {}
        self.double, self.rejected = {}, set()  # of flags
        self.need_approval, self.approved, self.approved_by_rulings = set(), set(), set()  # change sets
        self.verdict_count = self.last_change = 0

    def tick(self):
        self.now += timedelta(microseconds=1)
        return self.now

    def teardown(self):
        self.clock.stop()

    @initialize(double=st.booleans(), approval=st.booleans(), detector=st.sampled_from(["form", "form", "published"]))
    def start(self, double, approval, detector):
        cache.clear()
        corpus = self.lead.new_corpus({"a.prd": file_of(self.file), "b.prd": BACKGROUND}, detector=detector)
        for name in ("an", "binh"):
            self.people[name].corpus = corpus
            corpus.members.create(user=self.people[name].user, role="annotator")
        self.change_the_settings(double, approval)
        self.look()

    def look(self):
        cache.clear()  # of the rate limit
        self.flags = sorted(self.lead.occurrences(state="any", file="a.prd"), key=lambda flag: flag["id"])
        file = self.lead.corpus.files.get(name="a.prd").pk
        self.sentences = {each["id"]: each for each in self.lead.get("sentences/", file=file)["results"]}
        self.changes, self.export = self.lead.get("changes/", page_size=1000)["results"], self.lead.exported()
        for pk, sentence in self.sentences.items():
            self.model.uploaded.setdefault(pk, slots(sentence["text"]))
        for change in reversed([each for each in self.changes if each["id"] > self.last_change]):
            self.last_change = change["id"]
            for revision in self.lead.get(f"changes/{change['id']}/revisions/")["results"]:
                self.model.add_revision(change, revision)
            if change["author"] != "lead" and (self.approval or change["pending"]):
                self.need_approval.add(change["id"])
        self.model.unapproved = self.need_approval - self.approved - self.approved_by_rulings

    def note_approvals(self, name, press):
        """A ruling approves the trees of its own flag, and its undoing withdraws that. Nothing else does either."""
        now = {change["id"] for change in self.changes if change["approved_by"]} - self.approved
        ruled = {self.flag(each.flag)["sentence"] for each in press.verdicts if each.final}
        for pk in now - self.approved_by_rulings:
            assert name == "lead"
            assert not press.verdicts or any(step.change == pk for each in ruled for step in self.model.steps[each])
        assert name == "lead" or now == self.approved_by_rulings
        self.approved_by_rulings = now
        self.model.unapproved = self.need_approval - self.approved - now

    def picture(self):
        texts = {pk: sentence["text"] for pk, sentence in self.sentences.items()}
        return texts, {flag["id"]: flag["state"] for flag in self.flags}, self.export

    def send(self, name, path, **data):
        """Make a request that may be refused, and if so changes nothing."""
        data["batch"], before = str(uuid.uuid4()), self.picture()
        response = self.people[name].client.post(f"/api/corpora/{self.lead.corpus.pk}/{path}", data, format="json")
        assert response.status_code in (201, 400, 409), response.content
        guarded = self.guarded_labels() if name != "lead" else {}
        self.look()
        if response.status_code != 201:
            assert self.picture() == before
            return None
        self.requests.append((name, path, data))
        press = self.note_verdicts(name, data["batch"], before[0], guarded)
        self.note_approvals(name, press)
        return press

    def note_verdicts(self, name, batch, texts, guarded):
        rows = self.lead.get("verdicts/", page_size=1000)["results"]
        new, self.verdict_count = rows[self.verdict_count :], len(rows)
        assert {(row["author"], row["batch"]) for row in new} <= {(name, batch)}
        verdicts = []
        for row in new:
            flag = self.flag(row["occurrence"])
            self.shown[row["id"]] = row["rule"], row["reason"], row["detector"]
            if not self.model.opinions(row["occurrence"]) and not self.model.ruling(row["occurrence"]):
                self.double[row["occurrence"]] = self.lead.corpus.occurrences.get(pk=row["occurrence"]).double
            tree = {}
            if flag and row["proposal"] and flag["sentence"] in texts:
                tree = dict(slots(row["proposal"]).items() - slots(texts[flag["sentence"]]).items())
            verdicts.append(Said(row["occurrence"], name, row["kind"], row["final"], tree))
        assert all(row["final"] <= (name == "lead") for row in new)
        assert all(self.label_of(self.flag(pk)) == label for pk, label in guarded.items())
        return Press(name, batch, verdicts)

    def decide(self, name, path, then_undo=False, **data):
        before = self.picture()
        if press := self.send(name, path, **data):
            self.model.presses.append(press)
            if then_undo:
                assert self.undo_my_last(name)
                texts, states, export = self.picture()
                assert (texts, states) == before[:2]
                assert export == before[2] or any(change["pending"] for change in self.changes)
        return press

    def flag(self, pk):
        return next((flag for flag in self.flags if flag["id"] == pk), None)

    def label_flags(self):
        """The flags on mistyped labels, in sentences that are still in the corpus."""
        present = [flag for flag in self.flags if flag["sentence"] in self.sentences]
        labels = (MISTYPED["phrase"], MISTYPED["head"])  # the subject's N-H is legal, though it may be an unusual head
        return [flag for flag in present if flag["detector"] == "form" and flag["label"] in labels]

    def label_of(self, flag):
        return slots(self.sentences[flag["sentence"]]["text"])[SLOT_AT[flag["start"], flag["end"]]]

    def guarded_labels(self):
        """The labels that no annotator can change, because a lead has ruled on them."""
        ruled = [(flag, self.model.ruling(flag["id"])) for flag in self.label_flags()]
        return {
            flag["id"]: self.label_of(flag)
            for flag, ruling in ruled
            if ruling and (ruling.kind == "false_alarm" or ruling.tree) and flag["id"] not in self.rejected
        }
