import re
import shutil
from pathlib import Path

import polib
from django.utils import translation
from django.utils.html import strip_tags

from detection.messages import Message
from tests import messages

ROOT = Path(__file__).parents[1]
PLACEHOLDER = re.compile(r"\{\w+\}|%\(\w+\)s")


def test_every_string_is_translated_with_its_placeholders(tmp_path):
    for folder in ("detection", "vtbreview", "templates", "static", "locale"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    messages.collect(tmp_path)
    entries = [entry for path in tmp_path.glob("locale/vi/*/*.po") for entry in polib.pofile(path)]
    assert len(entries) > 500
    assert [entry.msgid for entry in entries if not entry.translated()] == []
    for entry in entries:
        assert set(PLACEHOLDER.findall(entry.msgid)) == set(PLACEHOLDER.findall(entry.msgstr)), entry.msgid


def test_no_template_has_words_that_are_not_marked_for_translation():
    names = {"vtbreview", "English", "Tiếng", "Việt", "Penn", "JSON", "Lines", "SVG"}
    unmarked = r"\{% block width.*?endblock %\}|\{% blocktranslate.*?endblocktranslate %\}|\{%.*?%\}"
    unmarked += r"|\{\{.*?\}\}|<(code|kbd|datalist)\b.*?</\1>|\.\w+"
    for path in ROOT.glob("templates/**/*.html"):
        bare = re.sub(unmarked, "", path.read_text(encoding="utf-8"))
        text = strip_tags(bare) + " ".join(re.findall(r'(?:title|placeholder|aria-label|alt)="(.*?)"', bare))
        assert set(re.findall(r"[^\W\d]{3,}", text)) <= names, path


def test_a_reason_and_a_suggestion_that_the_first_release_stored_come_in_vietnamese():
    reason = Message(
        "Under {mother}, the corpus has {usual} {usual_times}, but {found} {times}.",
        {"mother": "NP", "usual": "N-H", "usual_times": 26, "found": "[NP N-H]", "times": 6},
    )
    with translation.override("vi"):
        assert reason.text(translation.gettext) == "Dưới NP, kho ngữ liệu có N-H 26 lần, nhưng [NP N-H] 6 lần."
        assert Message("Unwrap {found}", {"found": "NP"}).text(translation.gettext) == "Bỏ ngoặc NP"


def test_reasons_meanings_and_refusals_come_in_vietnamese(lead, corpus):
    lead.client.credentials(HTTP_ACCEPT_LANGUAGE="vi")
    assert "xuất hiện 1 lần dưới NP" in lead.occurrences(rule="AP^NP")[0]["reason"]
    assert "c\\u1ee5m danh t\\u1eeb" in lead.get(f"/corpora/{corpus.pk}/review/").decode()
    assert lead.get("search/", status=400, query="N" * 2000)["detail"] == "Mẫu dài quá giới hạn 1.000 ký tự."
    assert "Username" not in lead.get("/sign-in/").decode()
