// The badge says which tenant this page was rendered for, and whether that still holds.
// Only its state changes here: the tenant in it always belongs to the rows on the page.
(() => {
  const badge = document.getElementById("badge");
  if (!badge) return;
  const FINAL = ["stale", "signed out"];
  const busyButtons = new Map();

  function setState(state) {
    if (FINAL.includes(badge.dataset.state) || badge.dataset.state === state) return;
    badge.dataset.state = state;
    badge.textContent = badge.textContent.replace(/state: [a-z ]+$/, `state: ${state}`);
  }

  function interrupt(state, notice, detail) {
    setState(state);
    if (detail) notice.querySelector("[data-detail]").textContent = detail;
    notice.hidden = false;
  }

  function markBusy(button) {
    busyButtons.set(button, [...button.childNodes]);
    button.disabled = true;
    button.textContent = button.dataset.busy || document.body.dataset.busy;
  }

  function settle() {
    busyButtons.forEach((label, button) => {
      button.disabled = false;
      button.replaceChildren(...label);
    });
    busyButtons.clear();
    setState("ready");
  }

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || form.target || (submitter ?? form).closest("[data-download]")) return;
    setState(form.dataset.state || "loading");
    // A button that is disabled before the form is read would leave its own value out.
    if (submitter) setTimeout(markBusy, 0, submitter);
  });

  const inBackground = (event) => event.detail.elt.matches("[data-poll]");
  const offline = document.getElementById("offline");

  document.addEventListener("htmx:configRequest", (event) => {
    event.detail.headers["Desk-Context"] = document.body.dataset.context;
  });
  document.addEventListener("htmx:beforeRequest", (event) => {
    if (!inBackground(event)) setState("loading");
    else if (FINAL.includes(badge.dataset.state)) event.preventDefault();
  });
  document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
    const state = xhr.getResponseHeader("Desk-State");
    if (state === "stale") interrupt(state, document.getElementById("stale"), xhr.responseText);
    if (state === "signed out") setState(state);
  });
  document.addEventListener("htmx:afterRequest", (event) => {
    const { status } = event.detail.xhr;
    const unreachable = status === 0 || status >= 500;
    if (unreachable) interrupt("loading", offline);
    else if (!offline.hidden || !inBackground(event)) settle();
    offline.hidden = !unreachable;
  });

  // Coming back through the browser's history must not show a page that is still "switching".
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  // After a refusal, reloading should fetch the page that the person came from, not repeat the refused request.
  const origin = document.querySelector("[data-reload]");
  if (origin) history.replaceState(null, "", origin.href);
})();
