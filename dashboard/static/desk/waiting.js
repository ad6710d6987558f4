// What waits for the person: a count in the title and the menu, and a browser notification if they asked for one.
(() => {
  const pulse = document.getElementById("pulse");
  if (!pulse) return;
  const counter = document.querySelector("[data-waiting]");
  const flowCounter = document.querySelector("[data-open-flows]");
  const title = document.title.replace(/^\(\d+\) /, "");
  const supported = "Notification" in window;
  const wanted = () => supported && Notification.permission === "granted" && localStorage.notify === "on";
  let newest = Number(pulse.dataset.newest);

  function notify() {
    // The tag makes several open tabs show one notification between them.
    const notification = new Notification(pulse.dataset.message, { tag: `waiting-${newest}` });
    notification.onclick = () => {
      focus();
      counter.closest("a").click();
    };
  }

  function showChoice() {
    for (const button of document.querySelectorAll("[data-notify]")) {
      button.hidden = !supported;
      button.querySelector("span").textContent = wanted() ? button.dataset.on : button.dataset.off;
    }
  }

  function showCounts(count, flows) {
    document.title = count ? `(${count}) ${title}` : title;
    if (counter) counter.textContent = count || "";
    if (flowCounter) flowCounter.textContent = flows || "";
  }

  pulse.addEventListener("waiting", ({ detail }) => {
    showCounts(detail.count, detail.flows);
    if (detail.newest <= newest) return;
    newest = detail.newest;
    if (wanted()) notify();
  });

  document.addEventListener("click", async ({ target }) => {
    if (!target.closest("[data-notify]")) return;
    localStorage.notify = !wanted() && (await Notification.requestPermission()) === "granted" ? "on" : "off";
    showChoice();
  });
  showChoice();
  showCounts(Number(pulse.dataset.count), Number(pulse.dataset.flows));
})();
