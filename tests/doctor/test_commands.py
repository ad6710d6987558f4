import json
import subprocess
import sys

import pytest

from sessiondesk.commands import doctor, probe
from sessiondesk.doctor import log as log_module
from tests.doctor.logs import LEAKY, SOUND, call, json_lines


@pytest.fixture
def run(tmp_path, capsys):
    def run(records, *options):
        path = tmp_path / "store.log"
        path.write_text(json_lines(records))
        return doctor.main([str(path), *options]), capsys.readouterr()

    return run


@pytest.mark.parametrize(("records", "code"), [(SOUND, 0), (LEAKY, 1), ([], 2)])
def test_exit_codes(run, records, code):
    assert run(records)[0] == code


def test_json_names_cause_requests_and_messages(run):
    [finding] = json.loads(run(LEAKY, "--json")[1].out)["findings"]
    assert (finding["cause"], finding["req_ids"], finding["msg_ids"]) == ("missing_key", ["1", "2", "4"], ["11", "12"])


def test_progress_goes_to_standard_error(run, monkeypatch):
    monkeypatch.setattr(log_module, "PROGRESS_EVERY", 2)
    assert run(SOUND, "--json")[1].err == "2 lines read\n4 lines read\n"
    assert run(SOUND, "--quiet")[1].err == ""


def test_ids_cannot_steer_the_terminal(run):
    assert r"\x1b[2J\nClean\ud800" in run([*SOUND, call("\x1b[2J\nClean\ud800", "", "read")])[1].out


def test_a_missing_file_is_named(capsys, tmp_path):
    assert doctor.main([str(tmp_path / "gone.log")]) == 2
    assert "gone.log: No such file" in capsys.readouterr().err


def test_a_mistyped_mapping_lists_the_choices(capsys):
    with pytest.raises(SystemExit, match="2"):
        doctor.main(["--field", "sesion=chat"])
    assert "session_id" in capsys.readouterr().err


def test_standard_input_is_read_without_django():
    script = "import sys; sys.modules['django'] = None; from sessiondesk.commands.doctor import main; exit(main([]))"
    done = subprocess.run([sys.executable, "-c", script], input=json_lines(LEAKY), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert "missing_key" in done.stdout


ADAPTER = "from tests.doctor.stores import {0}\nstore = {0}()\nwrite, read = store.write, store.read\n"


@pytest.mark.parametrize(
    ("source", "code", "said"),
    [
        (ADAPTER.format("Correct"), 0, "Clean"),
        (ADAPTER.format("DropsSession"), 1, "missing_key"),
        ("def write(key, text): pass", 2, "read(key, query)"),
        ("def write(key, text): raise OSError('store is down')\nread = write", 2, "store is down"),
    ],
)
def test_probing_through_an_adapter_file(tmp_path, capsys, source, code, said):
    adapter = tmp_path / "adapter.py"
    adapter.write_text(source)
    assert probe.main([str(adapter), "--settle", "0"]) == code
    assert said in "".join(capsys.readouterr())
