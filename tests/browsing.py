"""What people do in a browser, for the tests that drive one."""

import re

from playwright.sync_api import expect

from tests.helpers import Person
from tests.samples import ODD, PEOPLE, SOUND_TREES, framed

MISTYPED = framed([*SOUND_TREES, *map(ODD.format, PEOPLE[:6])])  # six flags, each with a suggestion


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def review(page, corpus, query=""):
    page.goto(f"/corpora/{corpus.pk}/review/{query}")
    page.wait_for_selector("#canvas .flagged")
    return page


def edit_sentence(page, corpus, sentence):
    page.goto(f"/corpora/{corpus.pk}/sentences/{sentence['id']}/")
    page.wait_for_selector("#canvas svg")
    press(page, "e")
    return page


def relabel(page, category):
    press(page, "r")
    page.keyboard.type(f"{category}\n")
    expect(page.locator("#brackets")).to_have_value(re.compile(rf"\({category}[- ]"))


def new_tab(page):
    tab = page.context.new_page()
    tab.set_default_timeout(15_000)
    return tab


def sign_in(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", Person.PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("/")


def verdicts(person):
    return [(each["author"], each["kind"]) for each in person.get("verdicts/")["results"]]


def lose_the_answer(route):
    route.fetch()
    route.abort()
