"""How Chromium is started. A script stands in for it, since a test cannot choose whether it runs as root."""

import asyncio

import pytest

from sessiondesk.host import chromium


@pytest.mark.parametrize(("user", "switched_off"), [(1000, []), (0, ["--no-sandbox"])])
def test_chromium_keeps_its_sandbox_unless_the_host_is_root(tmp_path, monkeypatch, user, switched_off):
    monkeypatch.setattr("os.geteuid", lambda: user)
    noted = tmp_path / "flags"

    async def start():
        cdp = await chromium.launch(["sh", "-c", 'printf "%s\\n" "$@" > "$0"', str(noted)], tmp_path / "session")
        await cdp.exited.wait()

    asyncio.run(start())
    flags = noted.read_text().splitlines()
    assert "--remote-debugging-pipe" in flags
    weakening = ("sandbox", "no-zygote", "single-process")
    assert [flag for flag in flags if any(word in flag.lower() for word in weakening)] == switched_off
