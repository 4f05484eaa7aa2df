import os
import shutil
import threading
from contextlib import closing
from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis
from playwright.sync_api import sync_playwright

from tests.browsing import MISTYPED, sign_in
from tests.helpers import Person, run_jobs
from tests.processes import SERVICES, Deployment
from tests.samples import TOO_LOW

hypothesis.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
hypothesis.load_profile("seeded")


def pytest_collection_modifyitems(items):
    if SERVICES:
        items[:] = [item for item in items if {"transactional_db", "server"} & set(item.fixturenames)]


@pytest.fixture
def server(tmp_path):
    """The product in processes of its own."""
    with closing(Deployment(tmp_path)) as deployment:
        deployment.start_all()
        yield deployment


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the real corpora are not in ../shared")
    return folder


@pytest.fixture
def lead(transactional_db):
    cache.clear()
    return Person("lead")


@pytest.fixture
def corpus(lead):
    """A scanned corpus with one phrase attached too low, twice. Requests by `lead` go to it."""
    return lead.new_corpus({"a.prd": TOO_LOW}, detector="published")


@pytest.fixture
def mistyped(lead):
    """A scanned corpus with six flags on one mistyped label, in place of `corpus`."""
    return lead.new_corpus({"a.prd": MISTYPED}, detector="form")


@pytest.fixture
def an(corpus):
    return Person("an", corpus, "annotator")


@pytest.fixture
def binh(corpus):
    return Person("binh", corpus, "annotator")


@pytest.fixture
def odd(lead, corpus):
    """The flag on a mistyped label."""
    return lead.occurrences(rule="PPLOC^VP")[0]


@pytest.fixture
def doubled(lead, odd):
    """The same flag, under blind double review."""
    lead.configure(double_share=100)
    return odd


@pytest.fixture(scope="session")
def browser():
    as_people_have_it = ["--disable-back-forward-cache"]
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        chromium = playwright.chromium.launch(executable_path=program, ignore_default_args=as_people_have_it)
        yield chromium
        chromium.close()


@pytest.fixture
def site(browser, live_server, lead):
    """Give a function that signs a person in on a new page. Jobs run meanwhile, and a script error fails the test."""
    stop, errors, contexts = threading.Event(), [], []

    def work():
        while not stop.wait(0.1):
            run_jobs()
        connection.close()

    def visit(name=None):
        contexts.append(browser.new_context(base_url=live_server.url, viewport={"width": 1366, "height": 768}))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        contexts[-1].on("weberror", lambda raised: errors.append(raised.error))
        page.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
        if name:
            page.goto("/")
            sign_in(page, name)
        return page

    runner = threading.Thread(target=work)
    runner.start()
    yield visit
    for context in contexts:
        context.close()
    stop.set()
    runner.join()
    assert not errors
