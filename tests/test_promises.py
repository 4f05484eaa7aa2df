"""A lead and two annotators do everything, in any order. After each step the promises must hold.

The run in the test suite is short and seeded. `PROMISE_MINUTES=10 pytest tests/test_promises.py` explores for longer.
"""

import os
import time
import uuid
from datetime import timedelta
from unittest import mock

from django.core.cache import cache
from django.utils import timezone
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from tests.helpers import Person, run_jobs
from tests.promises import (
    BACKGROUND,
    LABELS,
    MISTYPED,
    NAMES,
    SLOT_AT,
    Model,
    Press,
    Said,
    file_of,
    slots,
    trees_in,
)
from vtbreview.jobs.services import enqueue

people = st.sampled_from(["an", "binh", "an", "binh", "lead"])
numbers = st.sampled_from([0, 0, 0, 1, 1, 2, 3, 5])  # mostly the same few, so that people meet
kinds = st.sampled_from(["error", "error", "false_alarm", "false_alarm", "unsure", "cleared"])
any_slot = st.sampled_from(sorted(LABELS))
choices = st.sampled_from([0, 0, 1])


def pick(some, number):
    return some[number % len(some)]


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

    # Looking, and sending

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
        return [flag for flag in present if flag["detector"] == "form" and flag["label"] in MISTYPED.values()]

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

    # What people do

    @rule(name=people, number=numbers, kind=kinds, whole_rule=st.sampled_from([False, False, True]), undo=choices)
    def judge(self, name, number, kind, whole_rule, undo):
        flag = pick(self.flags, number)
        data = {"occurrence": flag["id"], "finding": flag["finding"], "kind": kind, "whole_rule": whole_rule}
        press = self.decide(name, "verdicts/", then_undo=undo, **data)
        if flag["sentence"] not in self.sentences:
            assert not press
        if press:
            assert press.verdicts[0][:3] == (flag["id"], name, kind)
            assert (flag["rule"], flag["reason"], flag["detector"]) in self.shown.values()

    @rule(name=people, number=numbers, choice=choices, from_the_flag=st.booleans(), undo=choices)
    def mend_a_flagged_node(self, name, number, choice, from_the_flag, undo):
        flag = pick(self.flags, number)
        slot = SLOT_AT.get((flag["start"], flag["end"]), "phrase")
        self.edit(name, flag, {slot: LABELS[slot][choice]}, from_the_flag, undo)

    @rule(name=people, number=numbers, edited=st.sets(any_slot, min_size=1), choice=choices, flagged=st.booleans())
    def edit_anything(self, name, number, edited, choice, flagged):
        self.edit(name, pick(self.flags, number), {slot: LABELS[slot][choice] for slot in edited}, flagged, False)

    @rule(first=people, second=people, number=numbers, answer=st.sampled_from([0, 1, "error", "error", "false_alarm"]))
    def meet_on_one_flag(self, first, second, number, answer):
        self.mend_a_flagged_node(first, number, 0, True, False)
        if answer in (0, 1):
            self.mend_a_flagged_node(second, number, answer, True, False)
        else:
            self.judge(second, number, answer, False, False)

    def edit(self, name, flag, labels, from_the_flag, undo):
        if sentence := self.sentences.get(flag["sentence"]):
            ((word, old),) = trees_in(sentence["text"]).items()
            text = file_of({word: old | labels}).split("\n")[1]
            data = {"text": text, "version": sentence["version"]} | (
                {"occurrence": flag["id"]} if from_the_flag else {}
            )
            waiting = self.first_reviews(name, sentence["id"])
            self.decide(name, f"sentences/{sentence['id']}/correct/", then_undo=undo, **data)
            if not from_the_flag:
                assert all(self.label_of(each) == each["label"] for each in waiting)

    def first_reviews(self, name, sentence):
        """The flags of a sentence that no second person has looked at, if all of them need two."""
        flags = [flag for flag in self.label_flags() if flag["sentence"] == sentence]
        alone = all(
            set(self.model.opinions(each["id"])) <= {name} for each in self.flags if each["sentence"] == sentence
        )
        ruled = any(self.model.ruling(each["id"]) for each in self.flags if each["sentence"] == sentence)
        if name == "lead" or not self.all_double or not alone or ruled:
            return []
        return [each for each in flags if each["state"] == "open" and self.double.get(each["id"], True)]

    @rule(name=people, slot=st.sampled_from(["phrase", "head"]), choice=choices, undo=choices)
    def fix_in_bulk(self, name, slot, choice, undo):
        waiting = [flag for pk in self.sentences for flag in self.first_reviews(name, pk)]
        fix = {"query": f'"{MISTYPED[slot]}"', "op": "relabel", "text": LABELS[slot][choice]}
        self.decide(name, "fixes/", then_undo=undo, as_of=self.last_change, **fix)
        assert all(self.label_of(each) == each["label"] for each in waiting)

    @rule(number=numbers, kind=st.sampled_from(["error", "false_alarm"]), whose=st.none() | numbers, undo=choices)
    def give_a_ruling(self, number, kind, whose, undo):
        flag = pick(self.flags, number)
        verdicts = [each for each in self.lead.item(flag)["verdicts"] if not each["final"]]
        chosen = {"verdict": pick(verdicts, whose)["id"]} if verdicts and whose is not None else {}
        press = self.decide("lead", "verdicts/adjudicate/", then_undo=undo, occurrence=flag["id"], kind=kind, **chosen)
        if press and not undo:
            assert self.flag(flag["id"])["state"] in ({"error", "corrected"} if kind == "error" else {kind})
            now = slots(self.sentences[flag["sentence"]]["text"])
            assert press.verdicts[0].tree.items() <= now.items() or len(self.model.steps[flag["sentence"]]) > 1

    @rule(name=people)
    def press_z(self, name):
        self.undo_my_last(name)

    def undo_my_last(self, name):
        last = self.model.last_press(name)
        undone = self.send(name, "verdicts/undo/")
        assert last or not undone
        if undone:
            last.undone = True
            assert {each.flag for each in undone.verdicts} == {each.flag for each in last.verdicts}
        return undone

    @rule(name=people, number=numbers, partly=st.booleans())
    def undo_in_history(self, name, number, partly):
        if not (allowed := [each for each in self.changes if name in ("lead", each["author"])]):
            return
        change = pick(allowed, number)
        if not (press := self.send(name, f"changes/{change['id']}/undo/", partly=partly)):
            return
        assert self.lead.get(f"changes/{change['id']}/")["in_force"] < change["in_force"]
        # Whether this took back a whole decision is the one thing that the model asks the product.
        decisions = self.lead.corpus.decisions
        if decisions.get(batch=press.batch).undoes_id is None:
            self.model.presses.append(press)
            if name == "lead":
                touched = {pk for pk, steps in self.model.steps.items() if any(s.change == change["id"] for s in steps)}
                self.rejected |= {flag["id"] for flag in self.flags if flag["sentence"] in touched}
        undone = set(map(str, decisions.filter(undone=True).values_list("batch", flat=True)))
        for each in self.model.presses:
            assert each.author == name or each.undone == (each.batch in undone)
            each.undone = each.batch in undone

    @rule(number=numbers, everything=st.booleans())
    def approve(self, number, everything):
        if self.changes:
            change = pick(self.changes, number)
            chosen = [each for each in self.changes if each == change or (everything and each["id"] < change["id"])]
            self.approved |= {each["id"] for each in chosen if each["pending"]}
            self.lead.post(
                *["changes/approve/" if everything else f"changes/{change['id']}/approve/"], up_to=change["id"]
            )
            self.look()

    @rule(name=people, number=numbers, question=st.booleans())
    def write_a_note(self, name, number, question):
        press = self.decide(name, "notes/", occurrence=pick(self.flags, number)["id"], text="?", question=question)
        press.is_note = True

    @rule(double=st.booleans(), approval=st.booleans())
    def change_the_settings(self, double, approval):
        self.all_double, self.approval = double, approval
        self.lead.configure(double_share=100 * double, needs_approval=approval)

    @rule(detector=st.sampled_from(["form", "form", "published"]))
    def rescan(self, detector):
        def judged():
            verdicts = [flag for flag in self.flags if self.model.opinions(flag["id"]) or self.model.ruling(flag["id"])]
            return [(each["id"], each["rule"], each["reason"], each["detector"]) for each in verdicts]

        before, export = judged(), self.export
        self.lead.scan(detector=detector)
        self.look()
        assert (judged(), self.export) == (before, export)

    @rule(name=st.sampled_from(NAMES), subject=st.sampled_from(["N-H", "Nc-H"]), scanned=st.booleans())
    def upload_a_newer_file(self, name, subject, scanned):
        self.file[name]["subject"] = subject
        with mock.patch("tests.helpers.run_jobs"):
            _imported, scan = self.lead.upload({"a.prd": file_of(self.file)}, detector="form")
        if not scanned:
            self.lead.post(f"jobs/{scan['id']}/cancel/")
        run_jobs()
        self.look()

    @rule(number=numbers)
    def repeat_a_request(self, number):
        if self.requests:
            (name, path, data), before = pick(self.requests[::-1], number), (self.picture(), self.changes)
            self.people[name].post(path, 201, **data)
            self.look()
            assert (self.picture(), self.changes) == before
            assert self.lead.get("verdicts/")["count"] == self.verdict_count

    @rule()
    def sleep_a_night(self):
        self.past_days = {row["day"]: row for row in self.lead.get("report/")["days"]}
        self.now += timedelta(days=1)
        for person in self.people.values():
            person.client.force_login(person.user, "django.contrib.auth.backends.ModelBackend")

    @rule()
    def work_out_everything_anew(self):
        before = self.picture(), self.changes
        enqueue("recount", subject=self.lead.corpus.pk, owner=self.lead.user)
        run_jobs()
        self.look()
        assert (self.picture(), self.changes) == before

    # The promises

    @invariant()
    def the_export_is_what_is_in_force_and_approved(self):
        exported = trees_in(self.export)
        for pk, sentence in self.sentences.items():
            ((name, labels),) = trees_in(sentence["text"]).items()
            assert labels == self.model.labels(pk, self.model.corrections(pk))
            assert exported[name] in self.model.exports(pk)
            assert exported[name] == labels or any(change["pending"] for change in self.changes)
        assert all(change["in_force"] for change in self.changes if change["pending"])

    @invariant()
    def states_and_trees_follow_from_the_verdicts(self):
        for flag in self.label_flags():
            ruling, opinions = self.model.ruling(flag["id"]), self.model.opinions(flag["id"])
            kinds, is_mended = set(opinions.values()), self.label_of(flag) != flag["label"]
            if flag["state"] == "corrected":
                assert is_mended
            if flag["state"] in ("open", "error", "false_alarm", "quiet"):
                assert not is_mended
            if ruling:
                assert flag["state"] in (ruling.kind, "disputed") or (ruling.kind, is_mended) == ("error", True)
                assert ruling.kind == "error" or not is_mended
            elif len(kinds) > 1:
                assert flag["state"] == "disputed"
            elif kinds and kinds != {"unsure"} and len(opinions) == 1 and self.double[flag["id"]]:
                assert flag["state"] in ("open", "corrected")
            elif kinds == {"error"}:
                assert flag["state"] in ("error", "corrected", "disputed")
                self.check_nothing_agreed_is_missing(flag)
            elif kinds:
                assert {flag["state"]} == kinds

    def check_nothing_agreed_is_missing(self, flag):
        latest = {each.author: each for each in self.model.said(flag["id"])}
        offered = any(SLOT_AT[flag["start"], flag["end"]] in each.tree for each in latest.values())
        neighbours = [each for each in self.flags if each["sentence"] == flag["sentence"] and each != flag]
        waits = any(each["state"] in ("open", "unsure") and self.model.opinions(each["id"]) for each in neighbours)
        undone = any(step.correction for step in self.model.steps.get(flag["sentence"], []))
        if offered and flag["id"] not in self.rejected and not waits:
            assert flag["state"] in ("corrected", "disputed") or (undone and self.was_made_twice(flag))

    def was_made_twice(self, flag):
        """The same change also came by another way, and went when that one was undone."""
        slot = SLOT_AT[flag["start"], flag["end"]]
        return any(slot in step.labels for step in self.model.steps[flag["sentence"]] if step.correction)

    @invariant()
    def a_flagged_rule_is_corrected_only_by_a_change_near_its_node(self):
        for flag in self.flags:
            if flag["rule"].startswith("PPLOC^") and (sentence := self.sentences.get(flag["sentence"])):
                now, uploaded = slots(sentence["text"]), self.model.uploaded[flag["sentence"]]
                if flag["state"] == "corrected":
                    assert any(step.labels.keys() - {"subject"} for step in self.model.steps[flag["sentence"]])
                if flag["state"] in ("false_alarm", "error", "open"):
                    assert now["phrase"] == uploaded["phrase"]

    @invariant()
    def flags_go_with_their_sentences(self):
        assert all(flag["state"] == "withdrawn" for flag in self.flags if flag["sentence"] not in self.sentences)

    @invariant()
    def blindness_hides_a_first_opinion_and_takes_nothing_away(self):
        for name in ("an", "binh"):
            verdicts, notes = (
                self.people[name].get(path, page_size=1000)["results"] for path in ("verdicts/", "notes/")
            )
            seen = {("verdict", each["id"]) for each in verdicts} | {("note", each["id"]) for each in notes}
            assert seen >= self.seen[name]
            for verdict in verdicts:
                flag = verdict["occurrence"]
                assert self.shown[verdict["id"]] == (verdict["rule"], verdict["reason"], verdict["detector"])
                is_first = len(self.model.opinions(flag)) == 1 and not self.model.ruling(flag) and self.double[flag]
                if is_first and verdict["author"] != name and len(self.authors_ever(flag)) == 1:
                    assert ("verdict", verdict["id"]) in self.seen[name] or self.was_ruled(flag)
            self.seen[name] = seen
        assert self.lead.get("notes/")["count"] == sum(press.is_note for press in self.model.presses)

    def authors_ever(self, flag):
        return {each.author for press in self.model.presses for each in press.verdicts if each.flag == flag}

    def was_ruled(self, flag):
        return any(each.final for press in self.model.presses for each in press.verdicts if each.flag == flag)

    @invariant()
    def the_past_does_not_move(self):
        report = self.lead.get("report/")
        *past, today = report["days"]
        assert all(row == self.past_days[row["day"]] for row in past)
        assert all(count == report["progress"][name] for name, count in today.items() if name != "day")


def test_the_promises_hold(lead):
    people = {"lead": lead, "an": Person("an"), "binh": Person("binh")}
    options = settings(max_examples=12, stateful_step_count=40, phases=[Phase.generate], derandomize=False)
    deadline, number = time.monotonic() + 60 * float(os.environ.get("PROMISE_MINUTES", 0)), 0
    first_seed = int(os.environ.get("PROMISE_SEED", 0))
    while not number or time.monotonic() < deadline:
        run_state_machine_as_test(seed(first_seed + number)(lambda: Team(people)), settings=options)
        number += 1
