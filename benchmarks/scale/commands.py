"""The commands, each in a new process."""

import subprocess

from benchmarks.desk import SITE, Desk
from benchmarks.scale.meter import Step

RUN = ["run", f"--site={SITE}", "--identity=work", "--task=Look", "--reported", "--", "true"]
ON_THE_SERVER = [
    ["bootstrap", "--tenant=acme", "--email=newcomer@example.com"],
    ["site", "add", "--tenant=acme", "wiki.example"],
    ["host-key", "Spare"],
    ["check"],
    ["inventory"],
    ["rotate-raw-key"],
]


def run_commands(desk: Desk, step: Step, management_key: str) -> None:
    beside_an_agent = [(desk.key, each) for each in (["--help"], RUN, ["probe"], ["mcp"])]
    scripts = [(management_key, each) for each in (["sessions"], ["revoke", "--site=other.example"])]
    for key, arguments in (*beside_an_agent, *scripts, *(("", each) for each in ON_THE_SERVER)):
        env = desk.server.env | {"SESSIONDESK_URL": desk.url, "SESSIONDESK_KEY": key}
        with step(f"`{arguments[0]}`"):
            done = subprocess.run([desk.server.command, *arguments], env=env, input=b"", capture_output=True)
        assert done.returncode == 0, done.stderr
