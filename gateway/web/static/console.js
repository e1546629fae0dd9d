// The little that must happen in the browser itself.

const NEAR_THE_END = 80;
const log = () => document.querySelector(".pinned");

// A conversation follows its newest line, until the reader scrolls away or unfolds a step.
function keepPinned() {
  const pane = log();
  if (pane && !pane.dataset.loose) pane.scrollTop = pane.scrollHeight;
}

window.fareclaw = {
  toLatest() {
    delete log()?.dataset.loose;
    keepPinned();
  },
};

new MutationObserver(keepPinned).observe(document.body, { childList: true, characterData: true, subtree: true });
document.addEventListener("load", keepPinned, true);
document.addEventListener(
  "scroll",
  ({ target }) => {
    if (target !== log()) return;
    const wentUp = target.scrollTop < Number(target.dataset.top ?? 0);
    target.dataset.top = target.scrollTop;
    if (target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_THE_END) delete target.dataset.loose;
    else if (wentUp) target.dataset.loose = "yes";
  },
  true,
);
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target.open && log()?.contains(target)) log().dataset.loose = "yes";
  },
  true,
);

addEventListener("popstate", () => emitEvent("moved", location.pathname));
addEventListener("beforeunload", (event) => {
  if (document.querySelector(".chip.unsaved")) event.preventDefault();
});
