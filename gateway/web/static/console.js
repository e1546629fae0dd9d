// The little that must happen in the browser itself.

const NEAR_THE_END = 80;
const GAP = 12;
const MOST_PASTED = 200_000; // characters; this many of any kind fit the websocket's 1 MB
const log = () => document.querySelector(".pinned");

// A conversation follows its newest line, until the reader scrolls away or unfolds a step.
// It stops at the top of a tall answer, where the verdict is.
function keepPinned() {
  const pane = log();
  if (!pane || pane.dataset.loose) return;
  const answer = pane.querySelector(".turn:last-child .message");
  const room = answer ? answer.getBoundingClientRect().top - pane.getBoundingClientRect().top - GAP : pane.scrollHeight;
  if (room > 0) pane.scrollTop += room;
}

window.fareclaw = {
  toLatest() {
    delete log()?.dataset.loose;
    keepPinned();
  },
  focus(id) {
    requestAnimationFrame(() => getHtmlElement(id).focus());
  },
  // The editor's text, in pieces that the websocket can carry.
  async holdText(id) {
    const { state } = await getElement(id).editorPromise;
    this.pieces = state.doc.toString().match(/[^]{1,100000}/gu) ?? [];
    return this.pieces.length;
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

document.addEventListener(
  "paste",
  (event) => {
    if (event.clipboardData.getData("text/plain").length <= MOST_PASTED) return;
    event.preventDefault();
    event.stopPropagation();
    emitEvent("pasted_too_much");
  },
  true,
);

addEventListener("popstate", () => emitEvent("moved", location.pathname));
addEventListener("beforeunload", (event) => {
  if (document.querySelector(".chip.unsaved")) event.preventDefault();
});
