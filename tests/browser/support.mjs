// Makes pages with the real binary, and opens them in Chromium.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";

export const scratch = mkdtempSync(join(tmpdir(), "apex-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** @param {string[]} words */
export function apex(...words) {
  return execFileSync(process.env.APEX ?? "apex", words, { cwd: scratch, env: { HOME: scratch }, encoding: "utf8", maxBuffer: 1 << 28 });
}

/**
 * @param {string} file
 * @param {string} content
 */
export function write(file, content) {
  mkdirSync(dirname(join(scratch, file)), { recursive: true });
  writeFileSync(join(scratch, file), content);
}

export function launch() {
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: quiet });
}

/**
 * @param {string} key
 * @param {{impact?: number, effort?: number} & Record<string, unknown>} fields
 */
export function insight(key, { impact = 5, effort = 2, ...fields } = {}) {
  return {
    rule: "stale-path",
    subcategory: "CAS-1",
    key: `path:${key}`,
    group: key,
    title: `Finding about ${key}`,
    description: "Why it matters.",
    confidence: "high",
    evidence: [{ type: "code_snippet", location: "AGENTS.md:3", detail: "The line", snippet: "See `a.py`." }],
    impact: { score: impact, reasoning: "So." },
    effort: { score: effort, reasoning: "So." },
    action: { title: "Act", description: "How.", type: "add_docs" },
    ...fields,
  };
}

/**
 * Writes one report for each source, merges them, and returns the page's path.
 * @param {string} name
 * @param {Record<string, object>} reports
 * @param {object} scan
 */
export function merged(name, reports, scan = {}) {
  const identity = { scan_id: "s", repository: name, generated_at: "2025-06-01T00:00:00Z" };
  for (const [source, report] of Object.entries(reports)) {
    const metadata = { ...identity, data_source: source, analyzer: source };
    write(`${name}/reports/${source}.json`, JSON.stringify({ schema_version: 1, metadata, scope: { metrics: {} }, insights: [], ...report }));
  }
  write(`${name}/scan.json`, JSON.stringify({ schema_version: 1, ...identity, apex_version: "0", unavailable: [], ...scan }));
  apex("merge", name);
  return join(scratch, name, "report.html");
}
