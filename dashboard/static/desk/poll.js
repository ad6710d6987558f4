// Regions that update by themselves. A reply is patched into the page node by node, so focus, ticked boxes, open
// details and the scroll position all stay where they are.
(() => {
  function patch(current, next) {
    if (current.isEqualNode(next)) return;
    if (current.nodeType !== Node.ELEMENT_NODE) {
      current.nodeValue = next.nodeValue;
      return;
    }
    for (const name of current.getAttributeNames()) {
      if (name !== "open" && !next.hasAttribute(name)) current.removeAttribute(name);
    }
    for (const { name, value } of next.attributes) {
      if (current.getAttribute(name) !== value) current.setAttribute(name, value);
    }
    patchChildren(current, [...next.childNodes]);
  }

  function patchChildren(parent, wanted) {
    const ids = new Set(wanted.map((node) => node.id));
    [...parent.children].filter((child) => child.id && !ids.has(child.id)).forEach((child) => child.remove());
    let cursor = parent.firstChild;
    for (const next of wanted) {
      const match = counterpart(next, cursor);
      if (!match) {
        parent.insertBefore(next, cursor);
        continue;
      }
      dropUntil(cursor, match);
      patch(match, next);
      cursor = match.nextSibling;
    }
    dropUntil(cursor, null);
  }

  function counterpart(next, node) {
    while (next.id && node && node.id !== next.id) node = node.nextSibling;
    return node && node.nodeName === next.nodeName && node.id === next.id ? node : null;
  }

  function dropUntil(node, end) {
    while (node !== end) {
      const following = node.nextSibling;
      node.remove();
      node = following;
    }
  }

  function inUse(region) {
    const selection = getSelection();
    const fields = [...region.querySelectorAll("textarea, input:not([type=hidden], [type=checkbox], [type=radio])")];
    return (
      (!selection.isCollapsed && selection.containsNode(region, true)) ||
      fields.some((field) => field === document.activeElement || field.value !== field.defaultValue)
    );
  }

  htmx.defineExtension("patch", {
    isInlineSwap: (style) => style === "patch",
    handleSwap(style, region, fragment) {
      if (style !== "patch") return false;
      const next = fragment.querySelector(`#${region.id}`);
      if (next) patch(region, next);
      htmx.process(region);
      document.dispatchEvent(new Event("desk:updated"));
      return [];
    },
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.matches("[data-poll]")) detail.headers["Desk-Poll"] = detail.elt.dataset.poll || "-";
  });
  // Nobody reads a hidden tab. Only its pulse goes on, for the count in its title.
  document.addEventListener("htmx:beforeRequest", (event) => {
    if (document.hidden && event.detail.elt.matches("[data-poll]:not(#pulse)")) event.preventDefault();
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.matches("[data-poll]") && inUse(detail.target)) detail.shouldSwap = false;
  });

  // A tab that comes to the front checks at once whether its tenant is still the current one.
  const refresh = () => document.querySelectorAll("[data-poll]").forEach((region) => htmx.trigger(region, "refresh"));
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
})();
