// Times a page of 1,000 findings and 5,000 context files, beside the same page with its script off.
// Usage: APEX=$PWD/target/release/apex CHROMIUM=$(which chromium) node benchmarks/page.mjs

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { insight, launch, merged } from "../tests/browser/support.mjs";

const RUNS = 7;
/** A control's name, and the value to give it. */
const STEPS = [
  ["q", "module 7"],
  ["q", ""],
  ["severity", "high"],
  ["severity", ""],
  ["sort", "effort"],
  ["text", "skill-12"],
  ["text", ""],
  ["agent", "cursor"],
  ["agent", ""],
];

const paths = Array.from({ length: 5000 }, (_, n) => `packages/p${n % 50}/.claude/skills/skill-${n}/SKILL.md`);
const files = paths.map((path, n) => ({
  path,
  category: "skill",
  purpose: `Does task ${n} of the release, and says when to use it`,
  tokens: 400 + n,
  loaded_by: [{ agent: n % 2 ? "cursor" : "claude_code", trigger: "description" }],
  usefulness: "medium",
  usefulness_reason: "Agents see its description, and load it when that fits the task.",
}));
const insights = paths.slice(0, 1000).map((path, n) => {
  const evidence = [1, 2, 3, 4].map((line) => ({ type: "code_snippet", location: `${path}:${line}`, detail: `Module ${n} was removed`, snippet: `See \`src/module${n}.py\` for the routes.` }));
  return insight(`src/module${n}.py`, { impact: 1 + (n % 10), effort: 1 + (n % 7), evidence });
});
const file = merged("large", { agent_context: { insights }, context_inventory: { context_inventory: { files, agents: [] } } });

/** @type {Map<string, number[]>} */
const times = new Map();
/** @type {(name: string, milliseconds: number) => void} */
const record = (name, milliseconds) => void times.set(name, [...(times.get(name) ?? []), milliseconds]);

const browser = await launch();
for (let run = 0; run < RUNS; run++) {
  for (const javaScriptEnabled of [false, true]) {
    const page = await browser.newPage({ javaScriptEnabled });
    const start = performance.now();
    await page.goto(pathToFileURL(file).href);
    await page.evaluate(() => document.body.offsetHeight);
    record(javaScriptEnabled ? "open" : "open, with script off", performance.now() - start);
    for (const step of javaScriptEnabled ? STEPS : []) record(`${step[0]}=${step[1]}`, await page.evaluate(answer, step));
    await page.close();
  }
}
await browser.close();

console.log(`${(statSync(file).size / 1e6).toFixed(1)} MB; medians of ${RUNS} runs`);
for (const [name, all] of times) console.log(`${name.padEnd(24)}${all.sort((a, b) => a - b)[RUNS >> 1].toFixed(0).padStart(5)} ms`);

/**
 * In the page: the time from an input to the frame that shows its result.
 * @param {string[]} step
 * @returns {Promise<number>}
 */
async function answer([name, value]) {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const control = document.querySelector(`.filters [name=${name}]`);
  if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) throw new Error(`no control is named ${name}`);
  control.scrollIntoView();
  await painted();
  await painted();
  const start = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
  await painted();
  return performance.now() - start;
}
