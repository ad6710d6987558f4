// Runs in an isolated world of every frame, out of the site's reach. It shows the badge and the gate's notices, and
// tells the host what was clicked and what a form's fields are for. It never reads a field's value.
(firstBadge) => {
  const CONTROL = "button, a[href], input, select, summary, [role=button], [role=link], [role=menuitem], [role=tab]";
  const BUTTON = "button, [role=button], input[type=submit], input[type=button], input[type=image]";
  const tell = (message) => globalThis.tellHost?.(JSON.stringify(message));

  function labelOf(control) {
    if (!control?.matches(BUTTON)) return "";
    const text = control.matches("input") ? control.getAttribute("value") || control.alt : control.textContent;
    return (control.getAttribute("aria-label") || text || "").replace(/\s+/g, " ").trim().slice(0, 200);
  }

  function describe(element) {
    const [id, name] = ["id", "name"].map((key) => Element.prototype.getAttribute.call(element, key));
    return (element.localName + (id ? `#${id}` : name ? `[name=${name}]` : "")).slice(0, 100);
  }

  function fieldsNear(control) {
    const scope = control.form ?? control.closest("form") ?? document;
    const inputs = [...scope.querySelectorAll("input[autocomplete], select[autocomplete], input[type=password]")];
    return inputs.slice(0, 200).map((input) => ({
      name: input.name || input.id,
      autocomplete: input.getAttribute("autocomplete") ?? "",
      secret: input.type === "password",
    }));
  }

  function report(event, element, control) {
    tell({ event, element: describe(element), label: labelOf(control), fields: fieldsNear(element) });
  }

  addEventListener("click", (event) => {
    const control = event.composedPath().find((node) => node.matches?.(CONTROL));
    if (control) report("click", control, control);
  }, true);
  addEventListener("submit", (event) => report("submit", event.submitter ?? event.target, event.submitter), true);
  addEventListener("formdata", (event) => report("formdata", event.target, null), true);
  addEventListener("change", (event) => tell({ event: "change", element: describe(event.target) }), true);

  if (window !== top) return;

  function line(role, style) {
    const element = document.createElement("div");
    element.setAttribute("role", role);
    // Set through the style object, which a site's Content-Security-Policy does not restrict.
    element.style.cssText = `all: initial; position: fixed; z-index: 2147483647; pointer-events: none; left: 8px;
      max-width: calc(100vw - 36px); padding: 4px 10px; border-radius: 6px; white-space: pre-wrap;
      font: 12px/18px system-ui, sans-serif; ${style}`;
    return element;
  }

  const badge = line("status", "bottom: 8px; background: #1c2333; color: #fff");
  const notice = line("alert", "top: 8px; background: #fff4ce; color: #332700; border: 1px solid #8a6d00");
  badge.textContent = firstBadge;

  // The notice keeps clear of the button that it asks to press again.
  addEventListener("pointerdown", (event) => {
    notice.style.inset = event.clientY < innerHeight / 2 ? "auto auto 40px 8px" : "8px auto auto 8px";
  }, true);

  // A modal hides the rest of the page from readers of the accessibility tree, so the lines move into it.
  function place() {
    const modals = [...document.querySelectorAll("dialog:modal, [aria-modal=true]")];
    const parent = modals.findLast((modal) => modal.checkVisibility()) ?? document.body;
    for (const element of [badge, notice]) {
      if (!element.textContent) element.remove();
      else if (parent && element.parentNode !== parent) parent.append(element);
    }
  }

  globalThis.show = (badgeText, noticeText) => {
    if (badge.textContent !== badgeText) badge.textContent = badgeText;
    if (notice.textContent !== noticeText) notice.textContent = noticeText;
    if (document.readyState !== "loading") place();
  };
  addEventListener("DOMContentLoaded", place, true);
  addEventListener("toggle", place, true);
  setInterval(place, 250);
}
