"""The promises that must hold after every step."""

from hypothesis.stateful import invariant

from tests.promises.model import (
    SLOT_AT,
    slots,
    trees_in,
)
from tests.promises.team import Team


class CheckedTeam(Team):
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
