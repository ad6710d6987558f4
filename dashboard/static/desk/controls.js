// Conveniences that need a script. Their controls stay hidden without one, and every form works regardless.
(() => {
  const reveal = () => document.querySelectorAll("[data-scripted]").forEach((control) => (control.hidden = false));

  async function copy(button) {
    const code = button.closest(".code").querySelector("code");
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = button.dataset.copied;
    setTimeout(() => (button.textContent = button.dataset.copy), 2000);
  }

  document.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-select-all]")) return;
    target.closest("table").querySelectorAll("tbody .select input").forEach((box) => (box.checked = target.checked));
  });
  document.addEventListener("desk:updated", reveal);
  reveal();
})();
