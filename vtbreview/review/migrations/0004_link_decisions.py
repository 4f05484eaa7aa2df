"""Make the decisions and proposals that data format 1 only implied.

There, the verdicts, note and change set of one key press shared a `batch`. A change set that a verdict set off had
the batch `uuid5(the verdict's batch, the occurrence's id)`. A proposal was a text on its verdict.
"""

from collections import defaultdict
from uuid import uuid5

from django.db import migrations
from django.db.models import F, Q

from detection.treebank.brackets import parts
from detection.treebank.merging import merge
from vtbreview import bulk


class Linker:
    def __init__(self, apps, alias):
        self.apps, self.alias = apps, alias
        self.verdicts = list(self.table("review.Verdict").annotate(sentence=F("occurrence__sentence")).order_by("id"))
        self.notes = list(self.table("review.Note").all())
        self.changes = {change.batch: change for change in self.table("corpora.ChangeSet").order_by("id")}
        self.by_id = {change.pk: change for change in self.changes.values()}
        self.set_off = {}  # a change set's id -> the verdict that set it off
        for verdict in self.verdicts:
            if change := self.changes.get(uuid5(verdict.batch, str(verdict.occurrence_id))):
                self.set_off[change.pk] = verdict
        self.proposed = {}  # the id of a change set -> the proposal that it applied
        self.dropped = set()  # the batches whose trees their authors took back

    def table(self, name):
        return self.apps.get_model(name).objects.using(self.alias)

    def link_proposals(self):
        by_occurrence, caused = defaultdict(list), {verdict.pk: self.by_id[pk] for pk, verdict in self.set_off.items()}
        for verdict in self.verdicts:
            by_occurrence[verdict.occurrence_id].append(verdict)
        for verdicts in by_occurrence.values():
            if any(verdict.proposed_text or verdict.batch in self.changes for verdict in verdicts):
                self.link_one_flag(verdicts, caused)

    def link_one_flag(self, verdicts, caused):
        sentence = self.table("corpora.Sentence").get(pk=verdicts[0].sentence)
        history = list(self.table("corrections.Revision").filter(sentence=sentence).order_by("id"))
        texts = [revision.before for revision in history] + [sentence.text]  # by version
        by_change, proposals = {revision.change_id: revision for revision in history}, []

        def applied_at(version):
            in_force = {revision.correction_id or revision.pk: revision.applies for revision in history[:version]}
            return [each for each in proposals if each.change_id and in_force.get(by_change[each.change_id].pk)]

        def proposal_of(version, text):
            for each in proposals:
                if parts(merge(texts[each.version], each.text, texts[version]) or "") == parts(text):
                    return each
            builds_on = next(reversed(applied_at(version)), None)
            facts = {"version": version, "text": text, "builds_on": builds_on}
            proposals.append(self.table("review.Proposal").create(occurrence_id=verdicts[0].occurrence_id, **facts))
            return proposals[-1]

        def applied_by(change):
            revision = by_change.get(change.pk) if change else None
            if not revision or not revision.applies:
                return None
            if revision.correction_id:  # it restored a correction
                return next(
                    (
                        each
                        for each in proposals
                        if each.change_id and by_change[each.change_id].pk == revision.correction_id
                    ),
                    None,
                )
            proposal = proposal_of(revision.version - 1, revision.after)
            proposal.change_id, self.proposed[change.pk] = change.pk, proposal
            return proposal

        for verdict in verdicts:
            if verdict.proposed_text:
                verdict.proposal = proposal_of(verdict.proposal_version, verdict.proposed_text)
            if verdict.kind == "error":
                verdict.proposal = applied_by(self.changes.get(verdict.batch)) or verdict.proposal
            applied_by(caused.get(verdict.pk))
            if verdict.final and verdict.kind == "error" and not verdict.proposal:  # it kept the tree as it was saved
                version = sum(self.by_id[each.change_id].created < verdict.created for each in history)
                still = [each for each in applied_at(version) if each in applied_at(len(history))]
                verdict.proposal = still[-1] if still else None

        in_force = applied_at(len(history))
        self.drop_withdrawn_trees(verdicts, in_force)
        for proposal in proposals:
            proposal.obstacle = "" if proposal in in_force else "clash"
            proposal.save()

    def drop_withdrawn_trees(self, verdicts, in_force):
        """In format 1, a tree could be withdrawn in two ways that the records now say otherwise."""
        offered, latest = defaultdict(list), {}
        for verdict in verdicts:
            person = verdict.author_id, verdict.final
            latest[person] = verdict.kind
            if verdict.proposal:
                offered[person].append(verdict)
            elif verdict.kind != "error":
                offered[person] = []
            elif not verdict.final:  # "true error" replaced one's tree, which is how an undo dropped it
                replaced = [each for each in offered[person] if each.proposal not in in_force and not each.whole_rule]
                self.dropped |= {each.batch for each in replaced}
        if set(latest.values()) <= {"error", "cleared"}:  # taking a verdict back left its correction, as a plain one
            still_offered = [each.proposal for some in offered.values() for each in some]
            for proposal in in_force if not still_offered else ():
                proposal.change_id = None

    def link_decisions(self):
        presses = defaultdict(lambda: {"verdicts": [], "notes": [], "changes": []})
        for verdict in self.verdicts:
            presses[verdict.corpus_id, verdict.author_id, verdict.batch]["verdicts"].append(verdict)
        for note in self.notes:
            presses[note.corpus_id, note.author_id, note.batch]["notes"].append(note)
        for change in self.changes.values():
            cause = self.set_off.get(change.pk, change)
            presses[cause.corpus_id, cause.author_id, cause.batch]["changes"].append(change)

        ordered = sorted(
            presses.items(), key=lambda press: min(row.created for rows in press[1].values() for row in rows)
        )
        flags = dict(self.table("review.Verdict").filter(whole_rule=True).values_list("id", "occurrence__flag"))
        made = (self.decision(*key, flags, **rows) for key, rows in ordered)
        decisions = self.table("review.Decision").bulk_create(made, batch_size=500)

        verdicts, notes, effects = [], [], []
        for decision, (_key, rows) in zip(decisions, ordered, strict=True):
            verdicts += [(decision.pk, each.occurrence_id, each.proposal_id, each.pk) for each in rows["verdicts"]]
            notes += [(decision.pk, note.pk) for note in rows["notes"]]
            effects += [(decision.pk, change.pk) for change in rows["changes"]]
        bulk.update(self.apps.get_model("review.Verdict"), ("decision", "finding", "proposal"), verdicts, self.alias)
        bulk.update(self.apps.get_model("review.Note"), ("decision",), notes, self.alias)
        bulk.insert(self.apps.get_model("review.Effect"), ("decision", "change"), effects, self.alias)

    def decision(self, corpus, author, batch, flags, verdicts, notes, changes):
        change, first = self.changes.get(batch), (verdicts or notes or changes)[0]
        if change and change.undoes_id:
            undone = self.by_id[change.undoes_id]
            overrules = undone.author_id != author or (undone.pk in self.proposed and not verdicts)
            action = "reject" if overrules else "revert"
        elif change:
            action = "correct" if change.size == 1 else "fix"
        elif verdicts:
            action = "rule" if first.final else "correct" if first.proposed_text and not first.whole_rule else "judge"
        else:
            action = "note"
        return self.apps.get_model("review.Decision")(
            corpus_id=corpus,
            author_id=author,
            batch=batch,
            action=action,
            occurrence_id=first.occurrence_id if action not in ("reject", "revert") and (verdicts or notes) else None,
            whole_rule_id=flags.get(first.pk) if verdicts else None,
            reason=change.reason if change else "",
            undone=batch in self.dropped and not notes,
            created=first.created,
        )

    def forget_unearned_validity(self):
        """A scan could move a verdict on a whole rule to another rule, which then went quiet."""
        judged_whole = self.table("review.Decision").exclude(whole_rule=None).values("whole_rule")
        self.table("scans.Flag").exclude(pk__in=judged_whole).update(valid=False)

    def hide_first_reviews(self):
        blind = Q(occurrence__state="open", occurrence__double=True)
        self.table("review.Verdict").filter(blind).update(blind=True)
        self.table("review.Note").filter(blind).update(blind=True)
        for corpus, lead in self.table("corpora.Member").filter(role="lead").values_list("corpus", "user"):
            self.table("review.Note").filter(corpus=corpus, author=lead).update(from_lead=True)

    def ask_for_recounts(self):
        """States mean more now. Today's code works them out, in a job, once the schema is today's."""
        leads = self.table("corpora.Member").filter(role="lead").order_by("-id").values_list("corpus", "user")
        for corpus, lead in sorted(dict(leads).items()):
            self.table("jobs.Job").create(kind="recount", subject=corpus, owner_id=lead)


def link(apps, schema_editor):
    linker = Linker(apps, schema_editor.connection.alias)
    linker.link_proposals()
    linker.link_decisions()
    linker.forget_unearned_validity()
    linker.hide_first_reviews()
    linker.ask_for_recounts()


class Migration(migrations.Migration):
    dependencies = [("review", "0003_copy_moved_tables"), ("jobs", "0001_initial")]

    operations = [migrations.RunPython(link)]
