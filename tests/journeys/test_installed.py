"""Installed outside the checkout, the desk does its job: first admin, pages, styles, API and docs."""

import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.desk import PASSWORD
from tests.support.person import WebPerson
from tests.support.server import serving

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


def wheel(folder):
    subprocess.run([*UV, "build", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+file://{ROOT}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_serve_does_the_job(tmp_path, source):
    subprocess.run([*UV, "venv", "--python", sys.executable, tmp_path / "env"], check=True)
    install = ["pip", "install", "--python", tmp_path / "env", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*UV, *install, source(tmp_path / "dist")], check=True, cwd=tmp_path)

    with serving(tmp_path, command=str(tmp_path / "env/bin/sessiondesk")) as server:
        link = re.search(r"http://\S+/setup/\S+", server.log.read_text())[0]
        assert httpx.get(link).status_code == 200
        agent = server.api(server.bootstrap())
        task = agent.post("/tasks", json={"title": "Reorder printer paper"}).json()["id"]
        lease = agent.post(f"/tasks/{task}/leases", json={"site": "shop.example", "identity": "work"}).json()

        person = WebPerson(server.url)
        home, docs = person.http.get("/").text, person.http.get("/api/v1/docs").text
        assert "Reorder printer paper" in home
        assert "活跃会话" in person.http.get("/", headers={"Accept-Language": "zh-CN"}).text
        assets = re.findall(r'(?:href|src)="([^"#]+\.(?:css|js|svg))', home + docs)
        assert any(each.endswith("desk.css") for each in assets) and any("swagger" in each for each in assets)
        assert all(each.startswith("/static/") and person.http.get(each).status_code == 200 for each in set(assets))

        person.end(lease["session"]["id"])
        assert server.api(lease["token"]).get("/whoami").json()["code"] == "session_ended"

    secrets = [PASSWORD, lease["token"], agent.headers["Authorization"].split()[1], *person.http.cookies.values()]
    written = b"".join(path.read_bytes() for path in [server.log, *(tmp_path / "data").rglob("*")] if path.is_file())
    assert [secret for secret in secrets if len(secret) > 20 and secret.encode() in written] == []
