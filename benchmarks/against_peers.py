"""The desk beside Better Auth, django-user-sessions and django-allauth: one server process each, in one run."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import httpx

from benchmarks.desk import SITE, Desk, add_database_option, databases, running_desk
from benchmarks.load import Load, bearers, interleave
from benchmarks.peers import Peer, running_peer

PEERS = ("better_auth", "user_sessions", "allauth")


def pairs(desk: Desk, better_auth: Peer, user_sessions: Peer) -> dict[str, tuple[Load, Load]]:
    api, leases, tokens = f"{desk.url}/api/v1", bearers(desk.tokens), bearers(better_auth.tokens)
    get_session = Load(f"{better_auth.url}/api/auth/get-session", tokens, "@example.com")
    cookies = [{"Cookie": f"sessionid={key}"} for key in user_sessions.tokens]
    page = Load(f"{user_sessions.url}/account/sessions/", cookies, "End All Other Sessions")
    return {
        "whoami": (Load(f"{api}/whoami", leases, "context"), get_session),
        "Gate, with its durable write": (
            Load(f"{api}/actions", leases, "allowed", 201, {"kind": "view_page", "url": f"{SITE}/orders"}),
            get_session,
        ),
        "Home page, 50 rows": (Load(f"{desk.url}/", [desk.browser_headers()], "Reorder printer paper"), page),
        "JSON list, 50 rows": (
            Load(f"{api}/sessions", bearers([desk.key]), "Reorder printer paper"),
            Load(f"{better_auth.url}/api/auth/list-sessions", tokens, "Agent"),
        ),
        "Unchanged poll": (Poll(desk), page),
    }


class Poll(Load):
    """The gate's load moves the sessions' expiry, so each round first loads the page as it now is."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(f"{desk.url}/", [], status=204)
        self.desk = desk

    def run(self, seconds: int) -> float:
        self.credentials = [self.desk.browser_headers(polling=True)]
        return super().run(seconds)


def revoke_times(desk: Desk, allauth: Peer, rounds: int) -> tuple[float, float]:
    ours, theirs = [], []
    with desk.server.api(desk.management_key()) as script, httpx.Client(base_url=allauth.url, timeout=120) as browser:
        for _ in range(rounds):
            desk.populate(1000, "--person=leaver@example.com")
            reply = script.post("/sessions/revoke", json={"person": "leaver@example.com"})
            assert reply.json() == {"ended": 1000}
            ours.append(reply.elapsed.total_seconds())

            kept, ended, *_ = allauth.seed(1001, 1001)
            headers = {"Cookie": f"sessionid={kept}; csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
            theirs.append(browser.post("/accounts/sessions/", headers=headers).elapsed.total_seconds())
            assert (
                "login"
                in browser.get("/accounts/sessions/", headers={"Cookie": f"sessionid={ended}"}).headers["Location"]
            )
    return statistics.median(ours), statistics.median(theirs)


def compare(new_database: Callable[[], str], options: argparse.Namespace) -> None:
    with ExitStack() as stack:
        folder, size = Path(stack.enter_context(tempfile.TemporaryDirectory())), options.sessions
        better_auth, user_sessions, allauth = (
            stack.enter_context(running_peer(name, folder, database_url=new_database(), sessions=size))
            for name in PEERS
        )
        desk = stack.enter_context(running_desk(folder, database_url=new_database()))
        desk.grow_to(size)
        rows, before = pairs(desk, better_auth, user_sessions), desk.megabytes()
        loads = {id(load): load for pair in rows.values() for load in pair}
        interleave(list(loads.values()), rounds=options.rounds, seconds=options.seconds)
        for name, (ours, theirs) in rows.items():
            print(
                f"| {name} | {ours.rate:,.0f}/s | {theirs.rate:,.0f}/s | {ours.rate / theirs.rate:.2f}x |", flush=True
            )
        print(f"| Memory of serve, before and after | {before:.0f} MB, {desk.megabytes():.0f} MB | | |")
        desk_time, peer_time = revoke_times(desk, allauth, options.rounds)
        print(
            f"| Revoke 1,000 | {desk_time * 1000:.0f} ms | {peer_time * 1000:.0f} ms | {peer_time / desk_time:.1f}x |"
        )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_database_option(parser)
    parser.add_argument("--sessions", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3)
    options = parser.parse_args(argv)
    for database, new_database in databases(options.database):
        print(f"\n| {database}, {options.sessions:,} sessions | Session Desk | Peer | Ratio |\n|---|---|---|---|")
        compare(new_database, options)


if __name__ == "__main__":
    main()
