import hashlib
import zlib
from functools import cached_property, lru_cache

from django.db import connection, models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from detection.treebank import tagset, tagset_files
from detection.treebank.tagset import Tagset
from vtbreview.accounts.models import User
from vtbreview.jobs.models import Job, JobQuerySet

KEPT_TAGSETS = 32  # edited ones, which every page needs


@lru_cache(maxsize=KEPT_TAGSETS)
def _parsed(text: str) -> Tagset:
    return tagset_files.parse(text.encode())


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer", _("Viewer")
    ANNOTATOR = "annotator", _("Annotator")
    LEAD = "lead", _("Lead")


class CorpusQuerySet(models.QuerySet["Corpus"]):
    def open_to(self, user: User, *, deleted: bool = False) -> CorpusQuerySet:
        """The one rule of who may see what: a corpus is for its members, and a deleted one for its leads."""
        member = Q(members__user=user, deleted=None)
        if deleted:
            member = Q(members__user=user, members__role=Role.LEAD, deleted__isnull=False)
        return self.filter(member, provisional=False).annotate(role=F("members__role"))


class Corpus(models.Model):
    name = models.CharField(max_length=100)  # not unique: a refusal would tell an outsider that it exists
    labels = models.JSONField(null=True)  # the tag set in force; of a shipped or edited one, the name is enough
    tagset_file = models.TextField(db_default="", default="")  # the edited one, as TOML: jsonb would lose its order
    edition = models.PositiveIntegerField(default=0)  # counts the imports that changed its files
    double_share = models.PositiveSmallIntegerField(default=0)  # the percentage that two people review
    needs_approval = models.BooleanField(default=False)
    demo = models.BooleanField(default=False)  # it holds the demo's files and nothing else
    provisional = models.BooleanField(default=False)  # made by an upload, and unseen until that is imported
    created = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True)

    objects = CorpusQuerySet.as_manager()
    role: str  # the asking user's, set by `open_to`

    class Meta:
        ordering = ["name", "id"]

    def lock(self) -> None:
        """Make other writers to this corpus wait until the transaction ends. SQLite does so by itself."""
        if connection.features.has_select_for_update:
            list(Corpus.objects.select_for_update(no_key=True).filter(pk=self.pk).values_list("pk"))

    def allows(self, role: str) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    def is_led_by(self, user_id: int) -> bool:
        return self.members.filter(user=user_id, role=Role.LEAD).exists()

    @property
    def role_name(self) -> str:
        return str(Role(self.role).label)

    @cached_property
    def tagset(self) -> Tagset:
        """The tag set in force: that of the last scan, unless a lead has saved one since."""
        if not self.labels:
            return Tagset(tagset.OWN, "", {}, {}, {}, [])
        if self.labels["name"] == tagset.PROJECT:
            return _parsed(self.tagset_file)
        if self.labels["name"] in tagset.NAMES:
            return tagset.load(self.labels["name"])
        return Tagset(**self.labels)

    @property
    def edited_tagset(self) -> Tagset | None:
        """The project's own, which every scan takes unless it names another."""
        return _parsed(self.tagset_file) if self.tagset_file else None

    @property
    def sets_edits_aside(self) -> bool:
        """Whether the last scan named another tag set than the edited one."""
        return bool(self.tagset_file) and self.tagset.name != tagset.PROJECT

    @property
    def tagset_version(self) -> str:
        return hashlib.sha256(self.tagset_file.encode()).hexdigest()[:16]

    @property
    def jobs(self) -> JobQuerySet:
        return Job.objects.filter(subject=self.pk)

    @property
    def files(self) -> models.QuerySet[File]:
        return File.objects.filter(corpus=self, state=FileState.CURRENT)

    @property
    def sentences(self) -> models.QuerySet[Sentence]:
        return Sentence.objects.filter(file__corpus=self, file__state=FileState.CURRENT)


class Member(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="one_role_each")]


class Invitation(models.Model):
    """A link that makes one person a member. Using it deletes it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    label = models.CharField(max_length=100, blank=True)  # whom it is meant for
    digest = models.CharField(max_length=64, unique=True)
    inviter = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    class Meta:
        ordering = ["id"]


class Stored(models.Model):
    """Bytes as they were uploaded, compressed."""

    packed = models.BinaryField()

    class Meta:
        abstract = True

    @staticmethod
    def pack(content: bytes) -> bytes:
        return zlib.compress(content, 1)

    @property
    def content(self) -> bytes:
        return zlib.decompress(self.packed)


class Upload(Stored):
    """A file or archive that waits for its import."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=1500)


class FileState(models.TextChoices):
    ARRIVING = "arriving"  # nobody sees it until its import has ended
    CURRENT = "current"
    REPLACED = "replaced"  # by a newer version, or by nothing


class File(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="files")  # the import that brought it
    name = models.CharField(max_length=1500)
    state = models.CharField(max_length=10, choices=FileState, default=FileState.ARRIVING)
    encoding = models.CharField(max_length=20, blank=True)  # blank for a file that holds no trees
    notations = models.JSONField(default=list)  # by name: how its trees differ from its sentences' plain texts
    unread = models.JSONField(null=True)  # a message: why no sentences were read from it
    digest = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    sentence_count = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name"], condition=Q(state="current"), name="one_current_file")
        ]


class Original(Stored):
    """A file's bytes, which never change. They stand apart so that listing files does not read them."""

    file = models.OneToOneField(File, models.CASCADE, primary_key=True, related_name="original")


class Sentence(models.Model):
    file = models.ForeignKey(File, models.CASCADE, related_name="sentences", db_index=False)
    number = models.PositiveIntegerField()  # within the file, from 0
    line = models.PositiveIntegerField()
    identifier = models.TextField(db_default="")  # what its file calls it
    start = models.PositiveIntegerField()  # its characters in the uploaded file
    end = models.PositiveIntegerField()
    version = models.PositiveIntegerField(db_default=0)  # the number of its revisions
    problem = models.JSONField(null=True)  # a message: why it cannot be read
    text = models.TextField()  # as it stands now

    class Meta:
        indexes = [
            models.Index(fields=["file", "number"], name="sentence_order"),
            models.Index(fields=["file"], condition=Q(problem__isnull=False), name="sentence_unreadable"),
            models.Index(fields=["identifier", "file"], name="sentence_identifier"),
        ]

    @property
    def place(self) -> str:
        return f"{self.file.name}:{self.line}"
