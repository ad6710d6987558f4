"""`make demo`, as a newcomer meets it: from the lines that it prints and the desk's own pages."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.person import WebPerson
from tests.support.sites import is_listening
from tests.support.tools import eventually, require


class Demo:
    def __init__(self, process, output):
        self.process, self.output = process, output

    def printed(self, pattern, times=1):
        def found():
            text = self.output.read_text()
            matches = re.findall(pattern, text)
            assert len(matches) >= times or self.process.poll() is None, text
            return len(matches) >= times and matches

        return eventually(found, limit=180)[times - 1]

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(90)


@contextmanager
def running_demo(folder, *options):
    output = folder / "output"
    # The demo must ignore a real desk's settings.
    environment = os.environ | {"SESSIONDESK_DATABASE_URL": f"sqlite:///{folder}/real.sqlite3"}
    command, root = [sys.executable, "-m", "demo", "--pace", "0.5", *options], Path(__file__).parents[2]
    with (
        output.open("w") as out,
        subprocess.Popen(command, cwd=root, env=environment, stdout=out, stderr=out, start_new_session=True) as process,
    ):
        try:
            yield Demo(process, output)
        finally:
            process.terminate()


@pytest.mark.parametrize("where", ["reported", pytest.param("hosted", marks=pytest.mark.browser)])
def test_a_newcomer_watches_approves_and_stops_the_demo(tmp_path, where):
    if where == "hosted":
        require("chromium")
    with running_demo(tmp_path, *(["--reported"] if where == "reported" else [])) as demo:
        url, data = demo.printed(r"Open +(\S+)/"), Path(demo.printed(r"data is in (\S+)\."))
        person = WebPerson(url, demo.printed(r"E-mail +(\S+)"), demo.printed(r"Password +(\S+)"))

        # Before any approval, the list lives and a denial arrives.
        handover = demo.printed(r"was denied a password change.* (\S+)")
        assert "/manual/" in handover
        assert person.http.get(handover).status_code == 200
        home = person.http.get("/").text
        assert all(title in home for title in ("Reorder printer paper", "Tidy up the shop account", "sandbox"))
        demo.printed(rf'Buyer  starts "Reorder printer paper" \({where}\)')
        demo.printed("approve sign_in", times=2)
        assert set(re.findall(r"recorded (\w+)", demo.output.read_text())) <= {"sign_in", "sign_out"}

        for action in person.waiting():
            person.approve(action)
        demo.printed("approve place_order")
        demo.printed("approve change_booking", times=3)
        for action in person.waiting():
            person.approve(action)
        demo.printed("Buyer  has ended its session: verified_gone")
        demo.printed("Order clerk  has ended its session: verified_gone")
        assert demo.press_ctrl_c() == 0

    output = demo.output.read_text()
    writes = [kind for kind in re.findall(r"recorded (\w+)", output) if not kind.startswith("sign_")]
    assert sorted(writes) == ["edit_order"] * 3 + ["place_order"]
    assert sorted(re.findall(r"recorded edit_order .*order (\d+)", output)) == ["1001", "1001", "1002"]
    assert output.count("recorded sign_in") == output.count("recorded sign_out")
    assert "Traceback" not in output
    assert not any([data.exists(), is_listening(int(url.rpartition(":")[2])), (tmp_path / "real.sqlite3").exists()])
