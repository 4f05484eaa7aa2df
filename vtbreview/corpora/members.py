"""Bring people into a corpus, change their roles, and let them go."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from detection.messages import Refusal, _
from vtbreview.accounts.models import User, digest
from vtbreview.accounts.services import reset_path
from vtbreview.corpora.models import Corpus, Invitation, Member, Role

INVITATION_LIFE = timedelta(days=7)


def invite(*, corpus: Corpus, user: User, role: str, label: str = "") -> tuple[Invitation, str]:
    """Return the invitation and the path of its link, which is not stored."""
    key = secrets.token_urlsafe(32)
    expires = timezone.now() + INVITATION_LIFE
    invitation = corpus.invitations.create(role=role, label=label, digest=digest(key), inviter=user, expires=expires)
    return invitation, f"/join/{key}/"


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now(), corpus__deleted=None)


@transaction.atomic
def join(*, invitation: Invitation, user: User) -> bool:
    """Use an invitation up, and save the user if they are new. Return False if somebody else was quicker."""
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        return False
    if not user.pk:
        user.save()
    invitation.corpus.members.get_or_create(user=user, defaults={"role": invitation.role})
    return True


@transaction.atomic
def set_role(*, member: Member, role: str | None) -> None:
    """Change a role or, with None, end the membership. The person's verdicts and corrections stay."""
    corpus = member.corpus
    corpus.lock()
    if role != Role.LEAD and not corpus.members.filter(role=Role.LEAD).exclude(pk=member.pk).exists():
        raise Refusal(_("A corpus needs a lead. Make somebody else its lead first."))
    if member.role == Role.LEAD != role:  # the links that they made would let them back in
        corpus.invitations.filter(inviter=member.user).delete()
        later = Coalesce(F("last_login") + timedelta(seconds=1), Now())  # a password link is tied to this time
        User.objects.filter(memberships__corpus=corpus).update(last_login=later)
    if role:
        corpus.members.filter(pk=member.pk).update(role=role)
    else:
        member.delete()


def password_link(*, member: Member, lead: User) -> str:
    """The link gives its holder the account, so it must open no corpus that the lead does not lead already.

    A demo that the member has to themselves is nobody's work.
    """
    led = lead.memberships.filter(role=Role.LEAD).values("corpus")
    shared = Member.objects.exclude(user=member.user).values("corpus")
    private_demo = Q(corpus__demo=True) & ~Q(corpus__in=shared)
    if member.user.is_superuser or member.user.memberships.exclude(Q(corpus__in=led) | private_demo).exists():
        raise Refusal(_("This person has work that you do not lead. Ask the administrator for the link."))
    return reset_path(member.user)
