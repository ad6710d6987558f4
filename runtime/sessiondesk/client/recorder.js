// Tells the recorder when a page opens and what is done on it. It names elements, and never reads what is typed.
(() => {
  const report = window.BINDING;
  if (report.listening === document) return;
  report.listening = document;

  const screen = () => {
    try {
      return window === top ? SCREEN : null;
    } catch {
      return null;
    }
  };
  const name = (target) => {
    const element = target.closest?.("a, button, form, input, label, select, summary, textarea") ?? target;
    const forms = [`#${element.getAttribute?.("id") ?? ""}`, `[name=${element.getAttribute?.("name") ?? ""}]`];
    return element.localName + (forms.find((form) => /^(#|\[name=)[A-Za-z_-]{1,30}\]?$/.test(form)) ?? "");
  };
  const opened = () => report({ kind: "open", screen: screen(), snapshot: RAW ? document.body?.innerText : null });

  let typedIn;
  addEventListener("click", ({ target }) => report({ kind: "click", element: name(target), screen: screen() }), true);
  addEventListener("input", ({ target }) => {
    if (target !== typedIn) report({ kind: "fill", element: name(target) }); // Once a field, not once a key.
    typedIn = target;
  }, true);

  if (window !== top || location.href === "about:blank") return;
  if (document.readyState === "complete") opened();
  else addEventListener("load", opened);
})()
