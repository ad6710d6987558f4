"""Each lease's own folder: where its downloads land, and the only place from which it can upload."""

import shutil
from collections.abc import Callable
from pathlib import Path

from sessiondesk.host.cdp import Cdp, Json
from sessiondesk.host.methods import Refused
from sessiondesk.host.windows import Windows

MAX_DOWNLOAD_BYTES = 512 * 2**20
MAX_NAME_BYTES = 255  # A file system's limit, which 86 Chinese characters exceed.


class Folders:
    def __init__(self, root: Path, cdp: Cdp, context: str, windows: Windows) -> None:
        self.watchers: dict[Callable[[Json], None], str] = {}  # Each hears of one lease's downloads.
        self._root, self._cdp, self._context, self._windows = root, cdp, context, windows
        self._downloads: dict[str, tuple[str, str]] = {}

    async def start(self) -> None:
        place = {"downloadPath": str(self._root / "incoming"), "browserContextId": self._context}
        await self._cdp.send("Browser.setDownloadBehavior", {"behavior": "allowAndName", "eventsEnabled": True} | place)

    def of(self, lease: str) -> Path:
        folder = self._root / "leases" / lease
        folder.mkdir(parents=True, exist_ok=True)
        return folder.resolve()

    def remove(self, lease: str) -> None:
        shutil.rmtree(self.of(lease), ignore_errors=True)

    def check_upload(self, lease: str, path: str) -> None:
        folder = self.of(lease)
        if not (Path(path).is_absolute() and Path(path).resolve().is_relative_to(folder)):
            raise Refused(f"Upload a file's content, or a file in this lease's own folder: {folder}")

    def download_event(self, event: Json) -> None:
        params = event["params"]
        window = self._windows.holding(params.get("frameId"))
        if window and window.lease:
            self._downloads[params["guid"]] = window.lease, params["suggestedFilename"]
        lease, name = self._downloads.get(params["guid"], ("", ""))
        if not lease or params.get("receivedBytes", 0) > MAX_DOWNLOAD_BYTES:
            self._cdp.post("Browser.cancelDownload", {"guid": params["guid"], "browserContextId": self._context})
        elif params.get("state") == "completed":
            params["filePath"] = str(self._file(params["guid"], lease, name))
        for watcher in [watcher for watcher, each in self.watchers.items() if each == lease]:
            watcher(event)

    def _file(self, guid: str, lease: str, name: str) -> Path:
        del self._downloads[guid]
        wanted = self.of(lease) / (Path(name).name or guid)
        usable = len(wanted.name.encode()) <= MAX_NAME_BYTES and not wanted.exists()
        free = wanted if usable else wanted.with_name(f"{guid}{wanted.suffix:.20}")
        return (self._root / "incoming" / guid).rename(free)
