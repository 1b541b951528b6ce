
// The list of findings: search, filters, order and copying.

const EXACT_FILTERS = ["severity", "category", "effort", "source", "confidence", "state", "scores"];
const FINDING_FILTERS = [...EXACT_FILTERS, "q", "path"];

/** @param {HTMLElement} section */
function setUpFindings(section) {
  const cards = all(".finding", section);
  /** @type {Map<HTMLElement, string>} */
  const texts = new Map();
  /** @type {(card: HTMLElement) => string} */
  const textOf = (card) => {
    if (!texts.has(card)) texts.set(card, wordsOf(card).toLowerCase());
    return texts.get(card) ?? "";
  };
  let order = "";
  section.addEventListener("toggle", ({ target }) => target instanceof HTMLElement && unpack(target), { capture: true });

  addEventListener("statechange", () => {
    const state = readState();
    const words = (state.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = EXACT_FILTERS.filter((key) => state.has(key));
    const path = state.get("path");
    for (const card of cards) {
      const isChosen = chosen.every((key) => card.dataset[key]?.split(" ").includes(state.get(key) ?? ""));
      show(card, isChosen && (!path || cites(card, path)) && words.every((word) => textOf(card).includes(word)));
    }
    if (order !== (state.get("sort") ?? "")) {
      order = state.get("sort") ?? "";
      document.getElementById("cards")?.append(...sorted(cards, order));
    }
    const [impact, effort] = state.get("scores")?.split("-") ?? [];
    const scope = (path ? ` in ${path}` : "") + (impact ? ` with impact ${impact} and effort ${effort}` : "");
    const tally = `${cards.filter((card) => !card.hidden).length} of ${cards.length} findings${scope}`;
    showFilters(section, state, tally, FINDING_FILTERS.some((key) => state.has(key)));
  });
}

/**
 * In a long list, a finding's body waits as the text of a `noscript` until it is needed. The template escaped it.
 * @param {HTMLElement} card
 */
function unpack(card) {
  const packed = card.querySelector(":scope > noscript");
  if (packed) packed.outerHTML = packed.textContent ?? "";
}

/**
 * @param {HTMLElement} card
 * @returns {string}
 */
function wordsOf(card) {
  const packed = card.querySelector(":scope > noscript")?.textContent;
  if (!packed) return all(":scope > :not(.action), .action > :not(.buttons)", card).map((part) => part.textContent).join(" ");
  /** @type {Record<string, string>} */
  const escapes = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#x27;": "'", "&#x2f;": "/" };
  const words = packed.replace(/<button.*?<\/button>|<[^>]*>/g, " ").replace(/&[#\w]+;/g, (escape) => escapes[escape] ?? escape);
  return `${card.firstElementChild?.textContent} ${words}`;
}

/**
 * @param {HTMLElement} card
 * @param {string} path a file, or a folder
 * @returns {boolean}
 */
function cites(card, path) {
  /** @type {string[]} */
  const cited = JSON.parse(card.dataset.paths ?? "[]");
  return cited.some((own) => own === path || own.startsWith(`${path}/`));
}

/**
 * @param {HTMLElement[]} cards in the order of "Start here"
 * @param {string} order
 * @returns {HTMLElement[]}
 */
function sorted(cards, order) {
  /** @type {(card: HTMLElement) => number} */
  const rank = (card) => {
    const [impact, effort] = (card.dataset.scores ?? "").split("-").map(Number);
    return order === "impact" ? -impact : order === "effort" ? effort : order === "priority" ? -impact / effort : 0;
  };
  return [...cards].sort((a, b) => rank(a) - rank(b));
}

/**
 * An id names a rank, which the next scan changes. A fingerprint stays, and still leads there once problems are gathered.
 * @param {string | null} name
 * @returns {HTMLElement | undefined}
 */
function findingCalled(name) {
  const cards = all(".finding");
  const exact = cards.find((card) => card.id === name || card.dataset.fingerprint === name);
  return exact ?? cards.find((card) => card.dataset.names?.split(" ").includes(name ?? ""));
}

/**
 * The address names the finding that the reader opened last, until they close it.
 * @param {HTMLDetailsElement} card about to open or close
 */
function noteToggle(card) {
  if (!card.open) changeState({ finding: card.dataset.fingerprint ?? "" }, false);
  else if (findingCalled(readState().get("finding")) === card) changeState({ finding: "" }, false);
}

/** @param {string} name */
function revealFinding(name) {
  const card = findingCalled(name);
  if (!(card instanceof HTMLDetailsElement)) return notify("This scan does not have the finding that the link names. It may be fixed.");
  if (card.hidden) changeState(only(FINDING_FILTERS, ""), false);
  unpack(card);
  card.open = true;
  card.scrollIntoView();
  card.querySelector("summary")?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} card
 * @param {string} what
 * @returns {string}
 */
function textToCopy(card, what) {
  if (what === "link") return `${location.href.split("#")[0]}#finding=${card.dataset.fingerprint}`;
  return JSON.parse(document.getElementById("texts")?.textContent ?? "{}")[card.id][what];
}

/** @param {string} text */
async function copy(text) {
  let message = "Copied";
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that is served without HTTPS has no clipboard interface.
    const focused = document.activeElement;
    const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: text, className: "offstage" }));
    field.select();
    if (!document.execCommand("copy")) message = "This browser does not allow copying";
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
  }
  notify(message);
}
