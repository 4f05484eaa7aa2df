import re
import subprocess
import sys
from pathlib import Path

from detection.detectors import DETECTORS
from tests.helpers import unzip
from tests.processes import command
from tests.samples import TOO_LOW
from vtbreview.environment import DEFAULTS

ROOT = Path(__file__).parents[1]
MANUAL = {path.stem: path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md")}
API_SCRIPT, LIBRARY_SCRIPT = re.findall(r"```python\n(.*?)```", MANUAL["scripting"], re.DOTALL)


def test_every_setting_detector_command_and_option_is_documented():
    assert [name for name in DEFAULTS if f"`{name}`" not in MANUAL["server"]] == []
    assert [name for name in DETECTORS if f"`{name}`" not in MANUAL["detectors"]] == []
    for name in re.findall(r"^  (\w[\w-]+)  ", command("--help").stdout, re.MULTILINE):
        options = set(re.findall(r"^  (--[\w-]+)", command(name, "--help").stdout, re.MULTILINE)) - {"--help"}
        assert [each for each in [name, *options] if f"`{each}" not in MANUAL["scripting"]] == []


def test_the_api_script_runs(server, tmp_path):
    (tmp_path / "a.prd").write_bytes(TOO_LOW.encode())
    token = server.call("post", "/api/tokens/", name="script")["key"]
    words = [sys.executable, "-c", API_SCRIPT, f"http://127.0.0.1:{server.ports['8000']}", token, "a.prd"]
    assert "PPLOC is not in the tag set" in subprocess.check_output(words, cwd=tmp_path, encoding="utf-8")
    assert unzip((tmp_path / "corrected.zip").read_bytes()) == {"a.prd": TOO_LOW.encode()}


def test_the_library_script_runs():
    assert "(PP-LOC" in subprocess.check_output([sys.executable, "-c", LIBRARY_SCRIPT], cwd=ROOT, encoding="utf-8")
