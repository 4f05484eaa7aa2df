"""The main flows in Firefox. Playwright drives only a build of its own, so these use Mozilla's Marionette."""

import shutil

import pytest

from tests.browsing import MISTYPED
from tests.helpers import unzip
from tests.processes import free_port, wait_for

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
marionette = pytest.importorskip("marionette_driver", reason="it is installed on Linux only")
Keys = marionette.keys.Keys
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")


class Window:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def go(self, path):
        self.driver.navigate(self.address + path)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def wait_for(self, selector, text=""):
        def shows(_driver):
            element = self.find(selector)
            return element.is_displayed() and text in (
                element.get_property("value") or element.get_property("textContent")
            )

        passing = (marionette.errors.NoSuchElementException, marionette.errors.StaleElementException)
        marionette.Wait(self.driver, 60, ignored_exceptions=passing).until(
            shows, message=f"{selector} does not show {text!r}"
        )
        return self.find(selector)

    def click(self, selector, text=""):
        self.wait_for(selector, text).click()

    def press(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()


@pytest.fixture
def window(server, tmp_path):
    """Signed in as the lead, who has just uploaded a corpus with the form."""
    driver = marionette.marionette.Marionette(
        bin=FIREFOX, port=free_port(), headless=True, gecko_log=str(tmp_path / "firefox.log")
    )
    try:
        driver.start_session({"strictFileInteractability": False})
        driver.set_window_rect(width=1366, height=800)
        window = Window(driver, f"http://127.0.0.1:{server.ports['8000']}")
        window.go("/sign-in/")
        for name, value in server.session.cookies.items():
            driver.add_cookie({"name": name, "value": value})
        (tmp_path / "a.prd").write_text(MISTYPED, encoding="utf-8")
        window.go("/")
        window.find("[type=file]").send_keys(str(tmp_path / "a.prd"))
        window.click("#upload .primary")
        window.wait_for("main a.primary[href*='review']")
        server.corpus = server.call("get", "/api/corpora/")["results"][0]["id"]
        window.go(f"/corpora/{server.corpus}/review/?kind=mistyped_label")
        window.wait_for("#canvas .flagged")
        yield window
    finally:
        driver.cleanup()


def exported(server):
    return unzip(server.request("get", "export/").content)["a.prd"].decode()


def test_judge_note_and_undo_through_a_cut_connection(window, server):
    window.press(f"qPP hay VP?{Keys.ENTER}u")
    window.wait_for("#today", "1")
    server.kill(server.web)
    window.press("f1tz")
    window.wait_for("#unsent", "Unsent: 4")
    window.driver.navigate("about:blank")
    server.start_web()
    window.go("/")
    wait_for(lambda: server.call("get", "occurrences/", state="open", kind="mistyped_label")["count"] == 3)
    wait_for(lambda: not window.driver.execute_script("return Object.keys(localStorage).join().includes('unsent')"))
    states = [each["state"] for each in server.call("get", "occurrences/", kind="mistyped_label")["results"]]
    assert sorted(states) == ["corrected", "false_alarm", "open", "open", "open", "unsure"]
    assert [(note["text"], note["question"]) for note in server.call("get", "notes/")["results"]] == [
        ("PP hay VP?", True)
    ]


def test_edit_reload_join_save_and_repeat(window, server):
    window.press("erpp")
    window.click("#prompt button")
    window.wait_for("#brackets", "(PP (E-H")
    window.find("#why").send_keys("theo hướng dẫn")
    window.driver.refresh()
    window.wait_for("#why", "theo hướng dẫn")

    flag = server.call("get", "occurrences/", kind="mistyped_label")["results"][0]
    theirs = server.call("get", f"sentences/{flag['sentence']}/")["text"].replace("(S ", "(SQ ")
    server.call("post", f"sentences/{flag['sentence']}/correct/", text=theirs, version=0)
    window.press(Keys.ENTER)
    window.wait_for("#joined", "saved meanwhile")
    window.press(Keys.ENTER)
    window.click("#told a", "Preview them")
    window.click("#fix .primary", "5")
    wait_for(lambda: "PPLOC" not in exported(server))
    assert theirs.replace("PPLOC", "PP") in exported(server)
