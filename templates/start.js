
// Wires the page's controls to the state, and draws it for the first time.

/** @param {string} id */
function goTo(id) {
  const section = document.getElementById(id);
  section?.setAttribute("tabindex", "-1");
  section?.focus({ preventScroll: true });
  section?.scrollIntoView();
}

/**
 * Links inside the page keep the rest of the state, which following their address would lose.
 * @param {HTMLElement | SVGElement} control
 */
function activate(control) {
  const { filter, inventory, path, copy: what } = control.dataset;
  const target = control.getAttribute("href")?.slice(1) ?? "";
  const card = control.closest(".finding");
  if (what && card instanceof HTMLElement) {
    void copy(textToCopy(card, what));
  } else if (filter !== undefined) {
    changeState(only([...FINDING_FILTERS, "finding"], filter), true);
    goTo("findings");
  } else if (inventory !== undefined) {
    changeState(only([...INVENTORY_FILTERS, "file", "finding"], inventory), true);
    goTo("inventory");
  } else if (path !== undefined) {
    const isInPane = control.closest("#pane") !== null;
    changeState({ file: path, finding: "" }, true);
    if (isInPane) document.getElementById("pane")?.focus({ preventScroll: true });
    document.getElementById("pane")?.scrollIntoView({ block: "nearest" });
  } else if (/^F-\d+$/.test(target)) {
    changeState({ finding: findingCalled(target)?.dataset.fingerprint ?? "" }, true);
    revealFinding(target);
  } else {
    changeState({ finding: "" }, true);
    goTo(target);
  }
}

/**
 * The search field that made the last step. One step back undoes all that was typed into it.
 * @type {EventTarget | null}
 */
let typedInto = null;

function followAddress() {
  typedInto = null;
  dispatchEvent(new Event("statechange"));
  const finding = readState().get("finding");
  if (finding) revealFinding(finding);
}

document.documentElement.classList.add("has-script");
all("#findings").forEach(setUpFindings);
all("#inventory:has(.tree)").forEach(setUpInventory);

addEventListener("click", (event) => {
  typedInto = null;
  const card = event.target instanceof Element ? event.target.closest(".finding > summary")?.parentElement : null;
  if (card instanceof HTMLDetailsElement) return noteToggle(card);
  const control = event.target instanceof Element ? event.target.closest("a[href^='#'], button") : null;
  if (!(control instanceof HTMLElement || control instanceof SVGElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  activate(control);
});
addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  changeState({ [target.name]: target.value, finding: "", ...(target.name === "agent" ? { file: "" } : {}) }, target !== typedInto);
  typedInto = target instanceof HTMLInputElement ? target : null;
});
addEventListener("popstate", followAddress);
addEventListener("beforeprint", () => {
  all(".finding").forEach(unpack);
  const closed = all("details:not([open])");
  closed.forEach((details) => details.setAttribute("open", ""));
  addEventListener("afterprint", () => closed.forEach((details) => details.removeAttribute("open")), { once: true });
});

followAddress();
if (!readState().has("finding")) {
  if (FINDING_FILTERS.some((key) => readState().has(key))) goTo("findings");
  else if ([...INVENTORY_FILTERS, "file"].some((key) => readState().has(key))) goTo("inventory");
}
