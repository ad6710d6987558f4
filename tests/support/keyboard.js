// Follows the focus while a test presses Tab.
window.keyboard = (() => {
  const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']";
  const name = (control) => control.outerHTML.slice(0, 120);
  const reachedByArrows = (control) => control.type === "radio";
  let waiting, faults, rounds;

  function uncovered(control) {
    const spots = [...control.getClientRects()].flatMap(({ left, top, width, height }) =>
      [0.05, 0.5, 0.95].map((share) => [left + width * share, top + height * share]),
    );
    return spots.some((spot) => control.contains(document.elementFromPoint(...spot)));
  }

  addEventListener("keyup", () => {
    const control = document.activeElement;
    if (!waiting?.delete(control)) return;
    if (getComputedStyle(control).outlineStyle === "none") faults.push(`no focus ring on ${name(control)}`);
    if (!uncovered(control)) faults.push(`the focus is hidden on ${name(control)}`);
  });

  return {
    stopsLeft(within) {
      if (!waiting) {
        const part = document.querySelector(within);
        const shown = [...part.querySelectorAll(CONTROLS)].filter((each) => each.checkVisibility() && !each.disabled);
        [waiting, faults, rounds] = [new Set(shown.filter((each) => !reachedByArrows(each))), [], 0];
        part.tabIndex = -1;
        part.focus();
      }
      // Radio groups and the parts of a date take presses of their own, so one round may not be enough.
      return rounds++ < 12 ? waiting.size : 0;
    },
    faults() {
      const missed = [...waiting].map((control) => `Tab never reaches ${name(control)}`);
      waiting = null;
      return [...faults, ...missed];
    },
  };
})();
