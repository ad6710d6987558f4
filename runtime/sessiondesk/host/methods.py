"""The CDP methods that an agent may call. Whatever is not listed is refused."""

import re

from sessiondesk.host.cdp import Json


def _methods(**domains: str) -> frozenset[str]:
    return frozenset(f"{domain}.{name}" for domain, names in domains.items() for name in names.split())


ANYWHERE = _methods(
    Browser="getVersion getWindowForTarget getWindowBounds setWindowBounds setContentsSize",
    Runtime="runIfWaitingForDebugger",
    Storage="setCookies",
    Target="""activateTarget attachToBrowserTarget attachToTarget closeTarget detachFromTarget getTargetInfo getTargets
        setAutoAttach setDiscoverTargets""",
)

IN_A_WINDOW = _methods(
    Accessibility="disable enable getAXNodeAndAncestors getChildAXNodes getFullAXTree getPartialAXTree queryAXTree",
    CSS="disable enable getBackgroundColors getComputedStyleForNode getMatchedStylesForNode getStyleSheetText",
    DOM="""describeNode disable discardSearchResults enable focus getAttributes getBoxModel getContentQuads getDocument
        getFrameOwner getNodeForLocation getOuterHTML getSearchResults performSearch pushNodesByBackendIdsToFrontend
        querySelector querySelectorAll requestChildNodes requestNode resolveNode scrollIntoViewIfNeeded
        setAttributeValue setFileInputFiles""",
    DOMDebugger="getEventListeners",
    DOMSnapshot="captureSnapshot disable enable",
    Emulation="""clearDeviceMetricsOverride clearGeolocationOverride setDefaultBackgroundColorOverride
        setDeviceMetricsOverride setEmulatedMedia setFocusEmulationEnabled setGeolocationOverride setLocaleOverride
        setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride""",
    Fetch="continueRequest continueWithAuth disable enable failRequest fulfillRequest getResponseBody",
    HeapProfiler="collectGarbage",
    IO="close read",
    Input="""dispatchDragEvent dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent imeSetComposition insertText
        setInterceptDrags synthesizeScrollGesture synthesizeTapGesture""",
    Inspector="disable enable",
    Log="clear disable enable",
    Network="""disable emulateNetworkConditions enable getRequestPostData getResponseBody setBlockedURLs
        setBypassServiceWorker setCacheDisabled setExtraHTTPHeaders setUserAgentOverride""",
    Page="""addScriptToEvaluateOnNewDocument bringToFront captureScreenshot close createIsolatedWorld disable enable
        getFrameTree getLayoutMetrics getNavigationHistory getResourceTree handleJavaScriptDialog navigate
        navigateToHistoryEntry printToPDF reload removeScriptToEvaluateOnNewDocument screencastFrameAck setBypassCSP
        setFontFamilies setInterceptFileChooserDialog setLifecycleEventsEnabled startScreencast stopLoading
        stopScreencast""",
    Performance="disable enable getMetrics",
    Runtime="""addBinding awaitPromise callFunctionOn disable enable evaluate getProperties releaseObject
        releaseObjectGroup removeBinding""",
)

# Tools send these while connecting and give up if they fail. The host decides such things, and only says yes.
ACKNOWLEDGED = _methods(Browser="grantPermissions resetPermissions setDownloadBehavior", Page="setDownloadBehavior")

HINTS = {
    "Target.createBrowserContext": "A session is one login with one context: use browser.contexts[0].",
    "Storage.getCookies": "A session's cookies stay in its browser: make requests from a page.",
}

OPENS_URL = _methods(Fetch="continueRequest", Page="navigate", Target="createTarget")
WEB_URL = re.compile(r"(?:https?:|blob:https?:|data:|about:blank(?:[?#]|$))", re.IGNORECASE)


class Refused(Exception):
    """The agent's command is not passed on. The message is its answer."""


def check_listed(method: str, *, in_window: bool) -> None:
    if method not in ANYWHERE and not (in_window and method in IN_A_WINDOW):
        raise Refused(f"{method:.80} is not available in a hosted session. {HINTS.get(method, '')}".strip())


def check_url(method: str, params: Json) -> None:
    if method in OPENS_URL and params.get("url") and not WEB_URL.match(params["url"]):
        raise Refused("A hosted session opens only http and https addresses.")


def files_named(method: str, params: Json) -> list[str]:
    holder = {"DOM.setFileInputFiles": params, "Input.dispatchDragEvent": params.get("data", {})}.get(method, {})
    return list(holder.get("files", []))
