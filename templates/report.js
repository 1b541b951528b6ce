"use strict";

function openLinkedFinding() {
  const finding = document.getElementById(location.hash.slice(1));
  if (finding instanceof HTMLDetailsElement) finding.open = true;
}

/** @param {HTMLElement} filters */
function filterInventory(filters) {
  const files = [...document.querySelectorAll("li")].filter((item) => item.matches(".tree .file"));
  const folders = [...document.querySelectorAll("li")].filter((item) => item.matches(".tree .folder"));
  const selects = [...filters.querySelectorAll("select")];
  const search = filters.querySelector("input");
  const status = filters.querySelector("output");
  if (!search || !status) return;

  /** @type {(file: HTMLElement, name: string) => string[]} */
  const values = (file, name) => (file.dataset[name] ?? "").split(" ").filter(Boolean);
  for (const select of selects) {
    const choices = [...new Set(files.flatMap((file) => values(file, select.name)))].sort();
    select.append(...choices.map((choice) => new Option(choice.replaceAll("_", " "), choice)));
  }

  const update = () => {
    const text = search.value.trim().toLowerCase();
    for (const file of files) {
      const isChosen = selects.every((select) => !select.value || values(file, select.name).includes(select.value));
      file.hidden = !isChosen || !(file.dataset.path ?? "").toLowerCase().includes(text);
    }
    for (const folder of folders) folder.hidden = !folder.querySelector(".file:not([hidden])");
    status.value = `${files.filter((file) => !file.hidden).length} of ${files.length} files`;
  };
  filters.addEventListener("input", update);
  filters.hidden = false;
  update();
}

addEventListener("hashchange", openLinkedFinding);
openLinkedFinding();
const filters = document.querySelector("#inventory .filters");
if (filters instanceof HTMLElement) filterInventory(filters);
