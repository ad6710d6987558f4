// Times: the server learns the viewer's zone from a cookie, and relative times keep counting between replies.
(() => {
  document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

  const words = new Intl.RelativeTimeFormat(document.documentElement.lang);
  const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
  // Expiry is the server's decision, so count by its clock.
  const skew = document.body.dataset.now * 1000 - Date.now();
  const exact = () => localStorage.times === "exact";

  function relative(moment) {
    const seconds = (Date.parse(moment) - Date.now() - skew) / 1000;
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS.at(-1);
    return words.format(Math.round(seconds / size), unit);
  }

  function show() {
    const selection = getSelection();
    for (const time of document.querySelectorAll("time[data-relative]")) {
      const text = exact() ? time.title : relative(time.dateTime);
      const selected = !selection.isCollapsed && selection.containsNode(time, true);
      if (time.textContent !== text && !selected) time.firstChild.nodeValue = text;
    }
    document.querySelectorAll("[data-exact-times]").forEach((toggle) => (toggle.ariaPressed = exact()));
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-exact-times], time[data-relative]:not(a *)")) return;
    localStorage.times = exact() ? "relative" : "exact";
    show();
  });
  document.addEventListener("desk:updated", show);
  setInterval(show, 5000);
  show();
})();
