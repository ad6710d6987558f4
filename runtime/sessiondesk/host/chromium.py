"""Starting and destroying one Chromium process. It opens no debugging port, and cannot outlive the host."""

import asyncio
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sessiondesk.host.cdp import Cdp

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")

FEATURES_OFF = (
    *("Prerender2", "Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication", "HttpsUpgrades"),
    # Nobody sees an address bar, and its pop-ups would cost a process at each start.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled", "LensOverlay", "PreconnectToSearch"),
    # Each makes a navigation slower.
    *("PaintHolding", "RenderDocument"),
)

FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--window-size=1280,860",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    # Only the relays resolve names, so whatever Chromium would fetch for itself goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    # UDP would pass the relays by.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    # A crash dump holds cookies.
    "--disable-breakpad",
    "--disable-crash-reporter",
    # Windows on a shared login work side by side, and a page is one target for the whole of its life.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-popup-blocking",
    "--disable-back-forward-cache",
    # An intercepted request crosses to the network service several times. On Linux that has no sandbox to lose.
    *(["--enable-features=NetworkServiceInProcess2"] if sys.platform == "linux" else []),
    "--disable-field-trial-config",
    f"--disable-features={','.join(FEATURES_OFF)}",
)

# Chromium wants its pipe on descriptors 3 and 4, and exits when that closes. The shell then removes the
# session's folder, even if the host was killed.
WRAPPER = '"$@" 3<&0 4>&1 </dev/null >/dev/null; rm -rf -- "$0"'


def find_chromium() -> list[str] | None:
    """The command that starts it, with the operator's own flags."""
    chosen, flags = os.environ.get("SESSIONDESK_CHROMIUM"), os.environ.get("SESSIONDESK_CHROMIUM_FLAGS", "")
    path = next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)
    return [path, *shlex.split(flags)] if path else None


async def launch(command: Sequence[str], folder: Path) -> Cdp:
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []  # As root, Chromium does not start with it.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SESSIONDESK_")}
    _, cdp = await asyncio.get_running_loop().subprocess_exec(
        Cdp,
        *("/bin/sh", "-c", WRAPPER, str(folder), *command, *FLAGS, *sandbox, f"--user-data-dir={folder / 'profile'}"),
        stderr=subprocess.DEVNULL,
        env=inherited | {"XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)},
        start_new_session=True,  # Ctrl-C must reach only the host, which still has to sign out.
    )
    return cdp


async def destroy(cdp: Cdp) -> None:
    cdp.post("Browser.close")
    with suppress(TimeoutError):
        await asyncio.wait_for(cdp.exited.wait(), 3)
    if not cdp.exited.is_set():
        with suppress(ProcessLookupError):
            os.killpg(cdp.process.get_pid(), signal.SIGKILL)
        await cdp.exited.wait()
