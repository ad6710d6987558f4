// Sends the person's mouse, touch, keys and paste to the window that watch.js shows. Nothing is kept here.
(() => {
  const { screen, act } = remote;
  const byId = (id) => document.getElementById(id);
  const keys = byId("keys");
  const NAMED = /^(Enter|Tab|Backspace|Delete|Escape|Home|End|Page(Up|Down)|Arrow\w+)$/;
  // A phone's keyboard names no keys, so Backspace shows only as something gone from the box.
  const FILLER = "\u200b".repeat(8);
  const TAP_PIXELS = 8;
  let typed, touch, fitted;

  function fit() {
    const width = screen.parentElement.clientWidth;
    const top = screen.parentElement.getBoundingClientRect().top + scrollY;
    fitted = innerWidth;
    // The bars and the badge need 150 pixels, and the host makes no window lower than 240.
    act({ type: "size", width, height: Math.max(240, innerHeight - top - 150) });
  }

  function at({ clientX, clientY }) {
    const { left, top, width, height } = screen.getBoundingClientRect();
    return { x: (clientX - left) / width, y: (clientY - top) / height };
  }

  screen.addEventListener("connected", fit);
  addEventListener("resize", () => fitted === innerWidth || fit()); // A phone's keyboard changes only the height.

  // A tap arrives as mouse events too. Leaving the focus in the typing box keeps a phone's keyboard open.
  screen.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (event.button) return;
    if (!touch) keys.focus({ preventScroll: true });
    reset();
    act({ type: "press", clicks: event.detail, ...at(event) });
    addEventListener("mouseup", (up) => act({ type: "release", clicks: up.detail, ...at(up) }), { once: true });
  });
  screen.addEventListener("pointerdown", (event) => (touch = event.pointerType === "mouse" ? null : event));
  screen.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") return act({ type: "move", held: event.buttons === 1, ...at(event) });
    const [dx, dy] = touch && event.buttons && event.isPrimary ? [touch.x - event.x, touch.y - event.y] : [0, 0];
    if (Math.hypot(dx, dy) > TAP_PIXELS) act({ type: "wheel", dx, dy, ...at((touch = event)) });
  });
  screen.addEventListener("wheel", (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const unit = event.deltaMode ? 20 : 1;
    act({ type: "wheel", dx: event.deltaX * unit, dy: event.deltaY * unit, ...at(event) });
  }, { passive: false });

  function reset() {
    keys.value = typed = FILLER;
    keys.setSelectionRange(FILLER.length, FILLER.length);
  }

  keys.addEventListener("keydown", (event) => {
    const { key, shiftKey: shift } = event;
    const selectsAll = key === "a" && (event.ctrlKey || event.metaKey) && !event.altKey;
    if (event.isComposing || !(NAMED.test(key) || selectsAll)) return;
    event.preventDefault();
    if (key === "Escape" && shift) keys.nextElementSibling.focus();
    else act({ type: "key", key: selectsAll ? "SelectAll" : key, shift });
  });
  // While a word is being composed the box holds it, and each change goes as the keys that would make it.
  keys.addEventListener("input", (event) => {
    const [before, after] = [[...typed], [...keys.value]];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    const added = after.slice(same).join("").replaceAll(FILLER[0], "");
    const removed = before.slice(same).filter((each) => each !== FILLER[0]).length || (!added && after.length < before.length);
    for (let count = 0; count < removed; count++) act({ type: "key", key: "Backspace" });
    if (added) act(added === "\n" ? { type: "key", key: "Enter" } : { type: "text", text: added });
    if (event.isComposing) typed = keys.value;
    else reset();
  });
  keys.addEventListener("paste", (event) => {
    event.preventDefault();
    act({ type: "text", text: event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "") });
  });
  keys.addEventListener("compositionend", () => setTimeout(reset));
  keys.addEventListener("focus", reset);
  keys.addEventListener("click", reset);
  reset();

  for (const button of document.querySelectorAll("[data-gesture], [data-key]")) {
    const { gesture: type = "key", key } = button.dataset;
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => act({ type, key }));
  }

  function onSubmit(form, gesture) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      act(gesture(event));
      form.reset();
    });
  }

  const dialog = byId("dialog");
  const answer = dialog.elements.answer;
  onSubmit(byId("go"), () => ({ type: "go", url: byId("link").value }));
  onSubmit(dialog, ({ submitter }) => ({ type: "dialog", accept: submitter.value === "yes", text: answer.value }));
  screen.addEventListener("shown", ({ detail: shown }) => {
    const opens = dialog.hidden && shown?.dialog;
    dialog.hidden = !shown?.dialog;
    if (dialog.hidden) return;
    answer.hidden = shown.dialog.type !== "prompt";
    byId("dialog-text").textContent = shown.dialog.message || byId("dialog-text").dataset.leaving;
    if (opens) dialog.querySelector(":is(input, button):not([hidden])").focus();
  });
})();
