"""The host's own eyes on every window: its frames, its navigations and what page.js reports."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from sessiondesk.host.cdp import Cdp, Json
from sessiondesk.host.windows import Window, Windows

WORLD = "sessiondesk"
SCRIPT = files(__package__).joinpath("page.js").read_text()
AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


@dataclass
class Observer:
    cdp: Cdp
    windows: Windows
    first_badge: str
    on_navigated: Callable[[Window], None]
    on_scripted: Callable[[Window], None]
    on_gesture: Callable[[Window, Json], None]
    on_attached: Callable[[Window, str], None]
    on_dialog: Callable[[Window, Json | None], None]

    async def start(self) -> None:
        await self.cdp.send("Target.setAutoAttach", AUTO_ATTACH | {"filter": [{"type": "page"}]})

    def attached(self, params: Json, parent: Window | None = None) -> None:
        session, target = params["sessionId"], params["targetInfo"]
        if window := parent or self.windows.notice(target):
            self.windows.add_frame(target["targetId"], window)
            self.cdp.listeners[session] = partial(self._event, window)
            window.session = window.session or session
            if target["type"] != "worker":
                self._instrument(session)
                self.on_attached(window, session)
        self.cdp.post("Runtime.runIfWaitingForDebugger", session=session)

    def detached(self, params: Json) -> None:
        self.cdp.forget(params["sessionId"])
        if (window := self.windows.holding(params.get("targetId"))) and window.session == params["sessionId"]:
            self.windows.remove(window)

    def _instrument(self, session: str) -> None:
        post = partial(self.cdp.post, session=session)
        script = {"source": f"({SCRIPT})({json.dumps(self.first_badge)})", "worldName": WORLD, "runImmediately": True}
        post("Page.enable")
        post("Runtime.enable")
        post("Runtime.addBinding", {"name": "tellHost", "executionContextName": WORLD})
        post("Page.addScriptToEvaluateOnNewDocument", script)
        post("Target.setAutoAttach", AUTO_ATTACH | {"filter": [{"type": "iframe"}, {"type": "worker"}]})

    def _event(self, window: Window, message: Json) -> None:
        match message["method"], message["params"]:
            case "Target.attachedToTarget", params:
                self.attached(params, window)
            case "Target.detachedFromTarget", params:
                self.detached(params)
            case "Page.frameAttached", {"frameId": frame}:
                self.windows.add_frame(frame, window)
            case "Page.frameDetached", {"frameId": frame, "reason": "remove"}:
                self.windows.remove_frame(frame)
            case "Page.frameNavigated", {"frame": {"id": window.id, "url": url}}:
                window.url, window.world, window.gesture = url, None, {}
                self.on_navigated(window)
            case "Page.navigatedWithinDocument", {"frameId": window.id, "url": url}:
                window.url = url
            case "Page.javascriptDialogOpening", dialog:
                self.on_dialog(window, dialog)
            case "Page.javascriptDialogClosed", _:
                self.on_dialog(window, None)
            case "Runtime.executionContextCreated", {"context": {"auxData": {"frameId": window.id}} as context}:
                self._context_created(window, context)
            case "Runtime.bindingCalled", {"name": "tellHost", "payload": payload}:
                self._told(window, payload)

    def _context_created(self, window: Window, context: Json) -> None:
        if context["name"] == WORLD:
            window.world = context["id"]
            self.on_scripted(window)

    def _told(self, window: Window, payload: str) -> None:
        # An agent can run code in any world, so this is read as carefully as anything else that it sends.
        try:
            told = json.loads(payload)
            fields = [
                {"name": str(each["name"]), "autocomplete": str(each["autocomplete"]), "secret": bool(each["secret"])}
                for each in told.get("fields", [])[:200]
            ]
            gesture = {key: str(told.get(key, ""))[:200] for key in ("event", "element", "label")}
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return
        self.on_gesture(window, gesture | {"fields": fields})
