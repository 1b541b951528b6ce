
// The context inventory: its filters, and the pane that describes a file or an agent.

/**
 * @typedef {{agent: string, trigger: string, via?: string, globs?: string[]}} Load
 * @typedef {{path: string, category?: string, purpose?: string, tokens?: number, usefulness?: string,
 *   usefulness_reason?: string, loaded_by?: Load[], not_loaded_by?: {agent: string, reason: string}[],
 *   symlink_to?: string, generated_by?: string, last_changed?: string, links_in?: string[], links_out?: string[]}} ContextFile
 * @typedef {{agent: string, tokens: number, files: [string, number][], descriptions: number}} AgentTotal
 * @typedef {{files: ContextFile[], agents: AgentTotal[], cited: Record<string, string[][]>, labels: Record<string, string>}} Inventory
 */

const INVENTORY_FILTERS = ["text", "kind", "agent", "trigger", "usefulness"];
/** Opening the folders of more matches than this would only bury them. */
const MOST_UNFOLDED = 80;
const MOST_LISTED = 100;
const NUMBERS = new Intl.NumberFormat("en");
/** @type {Record<string, string>} */
const TRIGGERS = {
  always: "At the start of every session",
  directory: "When working in its folder",
  glob: "When touching a matching file",
  description: "When its description fits the task",
  manual: "When a person invokes it",
  configuration: "As settings",
};

/** @param {HTMLElement} section */
function setUpInventory(section) {
  /** @type {Inventory} */
  const inventory = JSON.parse(document.getElementById("inventory-data")?.textContent ?? "");
  const files = new Map(inventory.files.map((file) => [file.path, file]));
  offerChoices(section, inventory);
  /** @type {{filters?: string, file?: string | null}} */
  let drawn = {};

  addEventListener("statechange", () => {
    const state = readState();
    const filters = JSON.stringify(INVENTORY_FILTERS.map((key) => state.get(key)));
    if (filters === drawn.filters && state.get("file") === drawn.file) return;
    const isFiltered = INVENTORY_FILTERS.some((key) => state.has(key));
    const wanted = Object.fromEntries(state);
    const matches = inventory.files.filter((file) => isWanted(file, wanted));
    // Drawing again would close the folders that the reader opened, and lose the focus.
    if (filters !== drawn.filters || !all(".file > a", section).some((link) => link.dataset.path === wanted.file)) {
      section.querySelector(".tree")?.replaceChildren(...branch(inventory, matches, "", matches.length <= MOST_UNFOLDED, wanted.file ?? ""));
    }
    drawn = { filters, file: state.get("file") };
    for (const link of all(".file > a", section)) link.ariaCurrent = link.dataset.path === wanted.file ? "true" : null;
    showFilters(section, state, `${matches.length} of ${files.size} files`, isFiltered);

    const file = files.get(wanted.file);
    const hint = [element("p", "Choose a file to see who loads it, or an agent to see what it loads.")];
    document.getElementById("pane")?.replaceChildren(...(file ? describeFile(inventory, file) : wanted.agent ? describeAgent(inventory, files, wanted.agent) : hint));
  });
}

/**
 * The rows of one folder. A closed subfolder gets its own rows when it is opened.
 * @param {Inventory} inventory
 * @param {ContextFile[]} files all those below the folder
 * @param {string} prefix the folder's path, with its closing slash
 * @param {boolean} isUnfolded
 * @param {string} chosen the path to unfold the tree to
 * @returns {HTMLElement[]}
 */
function branch(inventory, files, prefix, isUnfolded, chosen) {
  /** @type {Map<string, ContextFile[]>} */
  const folders = new Map();
  const rows = [];
  for (const file of files) {
    const slash = file.path.indexOf("/", prefix.length);
    const folder = file.path.slice(0, slash + 1);
    if (slash < 0) rows.push(leaf(inventory, file, file.path.slice(prefix.length)));
    else if (!folders.get(folder)?.push(file)) folders.set(folder, [file]);
  }
  for (const [folder, inside] of folders) {
    const list = element("ul");
    const details = element("details", Object.assign(element("summary"), { textContent: folder.slice(prefix.length) }), list);
    const fill = () => list.hasChildNodes() || list.append(...branch(inventory, inside, folder, isUnfolded, chosen));
    details.addEventListener("toggle", fill);
    if (details.toggleAttribute("open", isUnfolded || (folders.size === 1 && !rows.length) || chosen.startsWith(folder))) fill();
    rows.push(Object.assign(element("li", details), { className: "folder" }));
  }
  return rows;
}

/**
 * @param {Inventory} inventory
 * @param {ContextFile} file
 * @param {string} name
 * @returns {HTMLElement}
 */
function leaf(inventory, file, name) {
  const cited = Object.hasOwn(inventory.cited, file.path) ? inventory.cited[file.path].length : 0;
  const facts = Object.assign(element("span", ` ${label(inventory, file.category ?? "")} · ${tokens(file.tokens)} `), { className: "quiet" });
  const mark = cited ? [element("mark", `${cited} ${cited === 1 ? "finding" : "findings"}`)] : [];
  return Object.assign(element("li", Object.assign(fileLink(file.path), { textContent: name }), facts, ...mark), { className: "file" });
}

/**
 * @param {ContextFile} file
 * @param {Record<string, string>} wanted
 * @returns {boolean}
 */
function isWanted(file, { text, kind, usefulness, agent, trigger }) {
  /** @type {(load: Load) => boolean} */
  const fits = (load) => (!agent || load.agent === agent) && (!trigger || load.trigger === trigger);
  return (
    (!kind || file.category === kind) &&
    (!usefulness || file.usefulness === usefulness) &&
    (!(agent || trigger) || (file.loaded_by ?? []).some(fits)) &&
    (!text || `${file.path} ${file.purpose}`.toLowerCase().includes(text.toLowerCase()))
  );
}

/**
 * @param {HTMLElement} section
 * @param {Inventory} inventory
 */
function offerChoices(section, inventory) {
  const loads = inventory.files.flatMap((file) => file.loaded_by ?? []);
  const choices = {
    kind: inventory.files.map((file) => file.category),
    usefulness: inventory.files.map((file) => file.usefulness),
    agent: loads.map((load) => load.agent),
    trigger: loads.map((load) => load.trigger),
  };
  for (const [name, values] of Object.entries(choices)) {
    const distinct = [...new Set(values)].filter(Boolean).map(String).sort();
    section.querySelector(`[name=${name}]`)?.append(...distinct.map((value) => new Option(label(inventory, value), value)));
  }
}

/** @type {(inventory: Inventory, code: string) => string} */
const label = (inventory, code) => (Object.hasOwn(inventory.labels, code) ? inventory.labels[code] : String(code).replaceAll("_", " "));

/** @type {(count: number | undefined) => string} */
const tokens = (count) => (count === undefined ? "size unavailable" : `${NUMBERS.format(count)} tokens`);

/** @type {(path: string) => HTMLElement} */
const fileLink = (path) => {
  const link = Object.assign(element("a", element("code", path)), { href: "#inventory" });
  link.dataset.path = path;
  return link;
};

/**
 * @param {string} heading
 * @param {(Node | string)[][]} items
 * @param {string} tag
 * @returns {HTMLElement[]}
 */
function titledList(heading, items, tag = "ul") {
  const more = items.length > MOST_LISTED ? [element("p", `And ${items.length - MOST_LISTED} more, which the tree shows.`)] : [];
  return items.length ? [element("h4", heading), element(tag, ...items.slice(0, MOST_LISTED).map((item) => element("li", ...item))), ...more] : [];
}

/**
 * @param {Inventory} inventory
 * @param {ContextFile} file
 * @returns {HTMLElement[]}
 */
function describeFile(inventory, file) {
  const cited = Object.hasOwn(inventory.cited, file.path) ? inventory.cited[file.path] : [];
  const facts = [label(inventory, file.category ?? ""), tokens(file.tokens), file.last_changed && `changed on ${file.last_changed}`, file.generated_by && `written by ${file.generated_by}`];
  const loaders = Object.entries(TRIGGERS).flatMap(([trigger, when]) => {
    const loads = (file.loaded_by ?? []).filter((load) => load.trigger === trigger);
    const names = loads.map((load) => label(inventory, load.agent) + (load.via ? ` (through ${load.via})` : ""));
    const globs = loads[0]?.globs?.length ? ` For ${loads[0].globs.join(", ")}.` : "";
    return loads.length ? [[element("b", `${when}: `), `${names.join(", ")}.${globs}`]] : [];
  });
  return [
    element("h3", element("code", file.path)),
    Object.assign(element("p", facts.filter(Boolean).join(" · ")), { className: "quiet" }),
    element("p", String(file.purpose ?? "")),
    element("p", element("b", `Usefulness: ${file.usefulness}. `), String(file.usefulness_reason ?? "")),
    ...titledList("Findings", cited.map(([id, title]) => [Object.assign(element("a", title), { href: `#${id}` })])),
    ...titledList("Loaded", loaders),
    ...titledList("Not loaded", (file.not_loaded_by ?? []).map((miss) => [String(miss.reason)])),
    ...titledList("Stands for", file.symlink_to ? [[fileLink(file.symlink_to)]] : []),
    ...titledList("Points to", (file.links_out ?? []).map((path) => [fileLink(path)])),
    ...titledList("Pointed to by", (file.links_in ?? []).map((path) => [fileLink(path)])),
  ];
}

/**
 * @param {Inventory} inventory
 * @param {Map<string, ContextFile>} files
 * @param {string} agent
 * @returns {HTMLElement[]}
 */
function describeAgent(inventory, files, agent) {
  const total = inventory.agents.find((own) => own.agent === agent);
  /** @type {(path: string) => (Node | string)[]} */
  const row = (path) => [fileLink(path), ` ${tokens(files.get(path)?.tokens)}`];
  /** @type {(part: [string, number]) => (Node | string)[]} */
  const read = ([path, count]) => [fileLink(path), ` ${tokens(count)}`, count < (files.get(path)?.tokens ?? 0) ? ", as it does not read all of the file" : ""];
  const described = total?.descriptions ? [[`Descriptions of skills, rules and subagents: ${tokens(total.descriptions)}`]] : [];
  const lists = Object.entries(TRIGGERS).flatMap(([trigger, when]) => {
    if (trigger === "always") return titledList(`${when}, in this order`, [...(total?.files ?? []).map(read), ...described], "ol");
    const loaded = inventory.files.filter((file) => !file.symlink_to && isWanted(file, { agent, trigger }));
    return titledList(when, loaded.map((file, index) => (index < MOST_LISTED ? row(file.path) : [])));
  });
  return [element("h3", `What ${label(inventory, agent)} loads`), element("p", `Always on: ${tokens(total?.tokens)}.`), ...lists];
}
