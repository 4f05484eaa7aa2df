"""A lead and two annotators do everything, in any order. After each step the promises must hold.

The run in the test suite is short and seeded. `PROMISE_MINUTES=10 pytest tests/test_promises.py` explores for longer.
"""

import os
import time
from datetime import timedelta
from unittest import mock

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import rule, run_state_machine_as_test

from tests.helpers import Person, run_jobs
from tests.promises.checks import CheckedTeam
from tests.promises.model import (
    LABELS,
    MISTYPED,
    NAMES,
    SLOT_AT,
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


class Work(CheckedTeam):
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


def test_the_promises_hold(lead):
    people = {"lead": lead, "an": Person("an"), "binh": Person("binh")}
    options = settings(max_examples=12, stateful_step_count=40, phases=[Phase.generate], derandomize=False)
    deadline, number = time.monotonic() + 60 * float(os.environ.get("PROMISE_MINUTES", 0)), 0
    first_seed = int(os.environ.get("PROMISE_SEED", 0))
    while not number or time.monotonic() < deadline:
        run_state_machine_as_test(seed(first_seed + number)(lambda: Work(people)), settings=options)
        number += 1
