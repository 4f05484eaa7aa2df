"""What a lead does to shape the team's queue: assignments, samples and checks."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from detection.messages import Refusal, _
from vtbreview.corpora import members
from vtbreview.corpora.models import Corpus, Member, Role
from vtbreview.review import assignments, matching
from vtbreview.review.models import Assignment, Scope
from vtbreview.review.services import refreshing
from vtbreview.scans import sampling
from vtbreview.scans import services as scans
from vtbreview.scans.models import Check, Sample


@transaction.atomic
def assign(*, corpus: Corpus, member_id: int, scope: str, value: str) -> Assignment:
    """A value that names a file or a rule means just that one. Any other is taken as a part of the names."""
    corpus.lock()
    member = get_object_or_404(corpus.members.exclude(role=Role.VIEWER), pk=member_id)
    named = _named(corpus, scope, value)
    assignment = Assignment(member=member, scope=scope, value=named or value, exact=bool(named))
    if not corpus.occurrences.filter(assignments.covered_by(assignment)).exists():
        raise Refusal(_("No flag matches “{value}”."), value=value)
    if same := member.assignments.filter(scope=scope, value=assignment.value, exact=assignment.exact).first():
        return same
    assignment.save()
    refreshing.refresh_rules(corpus)
    return assignment


def _named(corpus: Corpus, scope: str, value: str) -> str | None:
    if scope == Scope.DETECTOR:
        return value
    if scope == Scope.RULE:
        rules = corpus.flags.filter(rule__in=matching.rule_spellings(value)).values_list("rule", flat=True)
        return value if value in rules else min(rules, default=None)
    ending = f"(?:^|/){matching.name_pattern(value)}$"
    similar = list(corpus.files.filter(name__regex=ending).values_list("name", flat=True))
    whole = [name for name in similar if name.count("/") == value.count("/")]
    names = [value] if value in similar else whole or similar
    if len(names) > 1:
        raise Refusal(_("Several files are named {file}. Give its folder too."), file=value)
    return names[0] if names else None


@transaction.atomic
def unassign(*, corpus: Corpus, assignment: Assignment) -> None:
    corpus.lock()
    assignment.delete()
    refreshing.refresh_rules(corpus)


@transaction.atomic
def set_role(*, member: Member, role: str | None) -> None:
    """A viewer's or a former member's assignments no longer count."""
    members.set_role(member=member, role=role)
    refreshing.refresh_rules(member.corpus)


@transaction.atomic
def draw_sample(*, corpus: Corpus, size: int) -> Sample:
    corpus.lock()
    sample = sampling.draw(corpus=corpus, size=size)
    refreshing.refresh(corpus, sample.occurrences.all())
    return sample


@transaction.atomic
def remove_check(*, corpus: Corpus, check: Check) -> None:
    """Its flags leave the queue, apart from those that somebody has judged."""
    corpus.lock()
    scans.remove_check(check=check)
    refreshing.refresh(corpus, corpus.occurrences.filter(saved_check=check))
