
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
 * @param {HTMLElement[]} cards in order of priority
 * @param {string} order
 * @returns {HTMLElement[]}
 */
function sorted(cards, order) {
  /** @type {(card: HTMLElement) => number} */
  const rank = (card) => {
    const [impact, effort] = (card.dataset.scores ?? "").split("-").map(Number);
    return order === "impact" ? -impact : order === "effort" ? effort : 0;
  };
  return [...cards].sort((a, b) => rank(a) - rank(b));
}

/** @param {string} id */
function revealFinding(id) {
  const card = document.getElementById(id);
  if (!(card instanceof HTMLDetailsElement)) return;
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
  if (what === "link") return `${location.href.split("#")[0]}#${card.id}`;
  if (what === "prompt") return JSON.parse(document.getElementById("prompts")?.textContent ?? "{}")[card.id];
  const action = all(".action > h3, .action > h3 + p", card).map((part) => part.textContent);
  return card.querySelector(".example")?.textContent ?? action.join(". ");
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
  for (const notice of all("#notice")) {
    notice.textContent = message;
    setTimeout(() => notice.replaceChildren(), 2000);
  }
}
