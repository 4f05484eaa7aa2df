"""Keys under a Vietnamese input method, and in small windows: one press is one action on a flag that is in sight."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import press, review, verdicts

BETWEEN_PRESSES = 120  # milliseconds


def rewritten(page, code, backspaces, retyped):
    """Do as UniKey does: keep the key's press back, erase and retype, and let its release through."""
    page.evaluate(
        """([code, keys]) => {
          const send = (type, event) => document.activeElement.dispatchEvent(
            new KeyboardEvent(type, { bubbles: true, cancelable: true, ...event }));
          for (const key of keys) for (const type of ["keydown", "keyup"]) send(type, { key });
          if (code) send("keyup", { key: code.at(-1).toLowerCase(), code });
        }""",
        [code, ["Backspace"] * backspaces + list(retyped)],
    )
    page.wait_for_timeout(BETWEEN_PRESSES)


@pytest.fixture
def page(site, mistyped):
    return review(site("lead"), mistyped)


@pytest.mark.parametrize(
    ("plain", "rewrites", "signs"),
    [
        ("u", [("KeyF", 1, "ù"), ("KeyF", 1, "uf")], "?✓✓···"),
        ("u", [("KeyF", 1, "ù"), ("KeyZ", 1, "u")], "?·····"),
        ("uu", [("KeyF", 2, "ùu")], "??✓···"),
        ("u", [("Digit1", 1, "ú"), ("Digit1", 1, "u1")], "?✎✎···"),
    ],
    ids=["Telex U F F", "Telex U F Z", "Telex U U F", "VNI U 1 1"],
)
def test_one_press_is_one_action(page, plain, rewrites, signs):
    press(page, *plain)
    for rewrite in rewrites:
        rewritten(page, *rewrite)
    expect(page.locator("#queue i")).to_have_text(list(signs))


def test_a_press_that_could_be_two_keys_does_nothing_and_says_so(page, lead):
    press(page, "u")
    rewritten(page, None, 1, "ù")
    expect(page.locator("#hint")).to_contain_text("Press it again.")
    rewritten(page, None, 1, "uf")
    page.dispatch_event("body", "keydown", {"key": "Process", "code": "KeyT"})
    expect(page.locator("#queue i")).to_have_text(list("?✓✗···"))
    assert len(verdicts(lead)) == 3


def test_a_label_is_typed_as_it_was_pressed(page):
    press(page, "e")
    rewritten(page, "KeyF", 1, "è")
    rewritten(page, "KeyS", 1, "é")
    press(page, "u", "b")
    expect(page.locator("#answer")).to_have_value("sub")
    press(page, "Enter")
    expect(page.locator("#brackets")).to_have_value(re.compile("PPLOC-SUB"))


@pytest.mark.parametrize(("width", "height"), [(900, 700), (683, 620), (768, 1024), (390, 760)])
def test_in_a_small_window_the_tree_and_the_keys_stay_in_sight(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    press(page, "t", "f")
    expect(page.locator("#today")).to_have_text("2")
    for part in ("#rule", "#canvas .flagged", "[data-key=t]", "[data-key=z] >> nth=0", "#fixes button >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    press(page, "e")
    for part in ("#canvas .selected", "[data-key=r]", "[data-key=enter]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    size = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert size == [width, height]


@pytest.mark.parametrize(("button", "sign"), [("[data-key=f] >> nth=0", "✓"), ("#fixes button", "✎")])
def test_a_double_click_decides_one_flag(page, button, sign):
    page.dblclick(button)
    expect(page.locator("#queue i")).to_have_text([sign, *"·····"])


def test_in_a_small_window_a_message_covers_nothing_of_the_tree(page):
    page.set_viewport_size({"width": 683, "height": 620})
    page.context.set_offline(True)
    press(page, "t")
    expect(page.locator("#trouble")).to_be_visible()
    tree, message = page.locator("#canvas").bounding_box(), page.locator("#trouble").bounding_box()
    assert tree["y"] + tree["height"] <= message["y"] + 1
