"""Run the demo shop until Ctrl-C, printing each write that it commits as a line of JSON."""

import argparse
import json
import os
import secrets
import ssl
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from . import Shop
from .store import BUYER, FINANCE


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m demo.shop", description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    parser.add_argument("--tls", type=Path, metavar="PEM", help="serve HTTPS with this key and certificate")
    parser.add_argument("--recipe", type=Path, metavar="TOML", help="write the shop's recipe here")
    parser.add_argument("--no-lookup", action="store_true", help="orders cannot be found by their reference")
    return parser.parse_args()


def main() -> None:
    chosen = options()
    password = os.environ.get("SHOP_PASSWORD") or secrets.token_urlsafe(9)
    with Shop(password, port=chosen.port, tls=chosen.tls) as shop, suppress(KeyboardInterrupt):
        shop.store.lookup = not chosen.no_lookup
        shop.store.on_write = lambda write: print(json.dumps(asdict(write)), flush=True)
        if chosen.recipe:
            chosen.recipe.write_text(shop.recipe_text)
        print(f"The shop is at {shop.url}\nSign in as {BUYER} with the password {password}")
        print(f"{FINANCE} also needs a code from the TOTP secret {shop.store.accounts[FINANCE].totp}", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    try:
        main()
    except (OSError, OverflowError, ssl.SSLError) as error:
        raise SystemExit(f"The shop could not start: {error}") from None
