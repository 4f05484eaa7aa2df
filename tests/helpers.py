import io
import zipfile

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from rest_framework.test import APIClient

from detection.treebank.archives import File
from detection.treebank.documents import read_documents
from detection.treebank.reader import read_forest
from tests.processes import as_bytes
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.models import Job
from vtbreview.jobs.runner import run_here


def read(content, name="a.prd", encoding="utf-8"):
    documents = read_documents([File(name, as_bytes(content))], encoding)
    return read_forest([text for document in documents for text in document.texts])


def run_jobs(*, hurry=False):
    if hurry:
        Job.objects.update(due=timezone.now())
    while job := Job.objects.due().first() or Job.objects.filter(state="running").first():
        run_here(job)  # does nothing while another thread has it


def unzip(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def cells(content):
    return [cell.value for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet for cell in row]


class Person:
    """Somebody signed in, who calls the API below their corpus."""

    PASSWORD = "cây đa bến nước"

    def __init__(self, name, corpus=None, role=None):
        self.user = User.objects.create_user(name, password=self.PASSWORD)
        self.client = APIClient()
        self.client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        self.corpus = corpus
        if role:
            corpus.members.create(user=self.user, role=role)

    def call(self, method, path, data=None, status=None, form="json"):
        url = path if path.startswith("/") else f"/api/corpora/{self.corpus.pk}/{path}"
        response = getattr(self.client, method)(url, data, format=form)
        content = b"".join(response.streaming_content) if response.streaming else response.content
        assert response.status_code == status if status else response.status_code < 300, content[:500]
        return response.json() if response.get("Content-Type") == "application/json" else content

    def get(self, path, status=None, **query):
        return self.call("get", path, query, status)

    def post(self, path, status=None, **data):
        return self.call("post", path, data, status)

    def upload(self, files, **options):
        uploads = [SimpleUploadedFile("file", as_bytes(content)) for content in files.values()]
        jobs = self.call("post", "uploads/", {"files": uploads, "paths": list(files), **options}, form="multipart")
        run_jobs()
        return [self.get(f"jobs/{job['id']}/") for job in jobs]

    def new_corpus(self, files, name="Báo Tuổi Trẻ", **options):
        self.corpus = Corpus.objects.get(pk=self.post("/api/corpora/", name=name)["id"])
        jobs = self.upload(files, **{"detector": "published"} | options)
        assert [job["state"] for job in jobs] == ["done", "done"], jobs
        return self.corpus

    def scan(self, **options):
        self.post("scans/", **{"detector": "published"} | options)
        run_jobs()

    def occurrences(self, **filters):
        return self.get("occurrences/", page_size=1000, **filters)["results"]

    def judge(self, occurrence, kind, **more):
        return self.post("verdicts/", occurrence=occurrence["id"], kind=kind, **more)["batch"]

    def correct(self, occurrence, old, new, **more):
        sentence = self.get(f"sentences/{occurrence['sentence']}/")
        draft = {"text": sentence["text"].replace(old, new), "version": sentence["version"]}
        return self.post(f"sentences/{sentence['id']}/correct/", occurrence=occurrence["id"], **draft, **more)["change"]

    def edit(self, flag, old, new, status=None, **more):
        """Change a flag's sentence from the sentence's own page."""
        sentence = self.get(f"sentences/{flag['sentence']}/")
        draft = {"text": sentence["text"].replace(old, new), "version": sentence["version"]}
        return self.post(f"sentences/{sentence['id']}/correct/", status, **draft, **more)

    def fix(self, query, label, status=None, **more):
        as_of = self.get("search/", query=query, limit=0)["as_of"]
        return self.post("fixes/", status, query=query, op="relabel", text=label, as_of=as_of, **more)

    def rule(self, occurrence, kind, status=None, **more):
        return self.post("verdicts/adjudicate/", status, occurrence=occurrence["id"], kind=kind, **more)

    def undo(self, change=None, status=None, **more):
        """Undo a change set or, without one, the last decision."""
        return self.post(f"changes/{change['id']}/undo/" if change else "verdicts/undo/", status, **more)

    def configure(self, **settings):
        self.call("patch", "", settings)

    def assign(self, person, scope, value, status=None):
        member = self.corpus.members.get(user=person.user).pk
        return self.post("assignments/", status, member=member, scope=scope, value=value)

    def changes(self):
        return self.get("changes/")["results"]

    def item(self, occurrence):
        return self.get(f"occurrences/{occurrence['id']}/")

    def page(self, path):
        return self.get(f"/corpora/{self.corpus.pk}/{path}").decode()

    def exported(self, name="a.prd"):
        return self.export()[name].decode()

    def draw(self, **options):
        return [item["occurrence"] for item in self.post("queue/", **options)]

    def state(self, occurrence):
        return self.item(occurrence)["occurrence"]["state"]

    def export(self, **options):
        return unzip(self.get("export/", **options))
