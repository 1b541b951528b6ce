"use strict";

// Everything that the reader chooses is kept after the `#`, so a copied address shows the same view.

/** @returns {URLSearchParams} */
function readState() {
  const hash = location.hash.slice(1);
  return new URLSearchParams(/^F-\d+$/.test(hash) ? { finding: hash } : hash.includes("=") ? hash : "");
}

/**
 * Sets or, for an empty value, removes each key, and draws the page again.
 * @param {Record<string, string>} changes
 * @param {boolean} isStep whether the back button should undo it
 */
function changeState(changes, isStep) {
  const state = readState();
  for (const [key, value] of Object.entries(changes)) {
    if (value) state.set(key, value);
    else state.delete(key);
  }
  if (isStep) history.pushState(null, "", `#${state}`);
  else history.replaceState(null, "", `#${state}`);
  dispatchEvent(new Event("statechange"));
}

/**
 * The changes that clear `keys` and then apply `query`.
 * @param {string[]} keys
 * @param {string} query
 * @returns {Record<string, string>}
 */
function only(keys, query) {
  return Object.fromEntries([...keys.map((key) => [key, ""]), ...new URLSearchParams(query)]);
}

/**
 * @param {string} selector
 * @param {ParentNode} parent
 * @returns {HTMLElement[]}
 */
function all(selector, parent = document) {
  return [...parent.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Text is only ever added as text. What stands between backticks is set as code.
 * @param {string} tag
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  for (const child of children) {
    if (typeof child !== "string" || tag === "code") made.append(child);
    else made.append(...child.split("`").map((piece, index) => (index % 2 ? element("code", piece) : piece)));
  }
  return made;
}

/**
 * Shows a section's filters as the state has them, and how much they let through.
 * @param {HTMLElement} section
 * @param {URLSearchParams} state
 * @param {string} tally
 * @param {boolean} isFiltered
 */
function showFilters(section, state, tally, isFiltered) {
  for (const control of section.querySelectorAll(".filters [name]")) {
    if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) continue;
    const value = state.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  for (const output of all(".tally output", section)) output.textContent = tally;
  for (const reset of all(".tally button", section)) reset.hidden = !isFiltered;
}

/**
 * @param {HTMLElement} item
 * @param {boolean} isShown
 */
function show(item, isShown) {
  if (item.hidden === isShown) item.hidden = !isShown;
}

/** @param {string} message */
function notify(message) {
  for (const notice of all("#notice")) {
    notice.textContent = message;
    setTimeout(() => notice.textContent === message && notice.replaceChildren(), 1500 + 60 * message.length);
  }
}
