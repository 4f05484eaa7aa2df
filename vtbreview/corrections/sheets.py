"""The downloadable list of corrections."""

from django.utils import timezone
from django.utils.translation import gettext as _

from vtbreview.corpora.models import Corpus
from vtbreview.corrections.history import Status
from vtbreview.corrections.models import Revision
from vtbreview.web.downloads import Rows, Table


def corrections(corpus: Corpus) -> Table:
    header = [_("Change set"), _("Time"), _("Author"), _("Reason"), _("Waits for approval"), _("Undoes"), _("File")]
    header += [_("Line"), _("Labels"), _("Before"), _("After"), _("In force"), _("Approved by"), _("Identifier")]
    return header, _rows(corpus)


def _rows(corpus: Corpus) -> Rows:
    about = ("change", "change__created", "change__author__username", "change__reason")
    details = ("change__undoes", "sentence__file__name", "sentence__line", "summary", "before", "after")
    revisions = Revision.objects.filter(change__corpus=corpus)
    rows = revisions.values_list("status", "change__approval__lead__username", "sentence__identifier", *about, *details)
    for status, lead, identifier, change, created, author, reason, *rest in rows:
        waits, in_force = status in (Status.WAITING, Status.BEHIND), status != Status.UNDONE
        yield change, timezone.localtime(created), author, reason, waits, *rest, in_force, lead, identifier
