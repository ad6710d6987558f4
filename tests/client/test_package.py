"""The runtime as a distribution of its own, beside an agent framework that pins its packages exactly."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

ROOT = Path(__file__).parents[2]
BROWSER_USE = ROOT / ".tools" / "browser-use" / "bin" / "python"


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    if not BROWSER_USE.exists():
        pytest.skip("needs browser-use: run .ci/install-agents")
    folder = tmp_path_factory.mktemp("wheel")
    output(BROWSER_USE, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT / "runtime")
    return next(folder.glob("sessiondesk_runtime-*.whl"))


@pytest.mark.interop
@pytest.mark.parametrize(("extras", "brought"), [("mcp", set()), ("host,mcp", {"uvloop"})])
def test_beside_browser_use_it_adds_itself_and_changes_no_pin(wheel, extras, brought):
    install = [BROWSER_USE, "-m", "pip", "install", "--dry-run", "--quiet", "--report", "-"]
    plan = json.loads(output(*install, "browser-use", f"{wheel}[{extras}]"))
    present = {each["name"] for each in json.loads(output(BROWSER_USE, "-m", "pip", "list", "--format=json"))}

    assert {each["metadata"]["name"] for each in plan["install"]} == {"sessiondesk-runtime", *brought}
    assert not brought & present


@pytest.mark.interop
def test_the_commands_work_there_without_django(wheel, tmp_path, desk_server):
    output(BROWSER_USE, "-m", "pip", "install", "--no-deps", "--target", tmp_path, wheel)
    key = desk_server.bootstrap("package@example.com", tenant="package")
    env = {"PYTHONPATH": str(tmp_path), "SESSIONDESK_URL": desk_server.url, "SESSIONDESK_KEY": key}
    command, there = str(tmp_path / "bin" / "sessiondesk"), {"env": env, "cwd": tmp_path}

    async def ask_over_mcp():
        async with Client(StdioServerParameters(command=command, args=["mcp"], **there)) as client:
            return (await client.call_tool("whoami")).structured_content

    assert output(BROWSER_USE, "-c", "import importlib.util as u; print(u.find_spec('django'))", **there) == "None\n"
    output(
        command, "run", "--reported", "--site=a.example", "--identity=work", "--task=Look", "--", "/bin/true", **there
    )
    assert "https://a.example" in output(command, "sessions", "--state", "ended", **there)
    assert asyncio.run(ask_over_mcp())["tenant"] == "package"


@pytest.mark.parametrize("module", ["doctor", "cli", "commands.sessions", "commands.run", "commands.mcp"])
def test_what_needs_no_network_yet_starts_without_loading_it(module):
    loaded = output(sys.executable, "-c", f"import sys, sessiondesk.{module}; print(*sys.modules)").split()

    assert not {"httpx", "asyncio", "django", "pydantic"} & set(loaded)
