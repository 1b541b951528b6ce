import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import axe from "axe-core";
import { apex, insight, launch, merged, scratch, write } from "./support.mjs";

const MARKUP = `</script><img src=x onerror="window.hacked=1">\u202Egnp.exe`;
const pages = {};
let browser;

before(async () => {
  browser = await launch();
  execFileSync(fileURLToPath(new URL("../../examples/demo.sh", import.meta.url)), [join(scratch, "shop")]);
  execFileSync("git", ["-C", join(scratch, "shop"), "remote", "add", "origin", "https://github.com/acme/shop"]);
  write("shop/.claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships a release\n---\nSteps.\n");
  write("shop/.cursor/rules/web.mdc", "---\nglobs: web/**\n---\nKeep tables sortable.\n");
  // Two levels of impact, for the filters and the order.
  write("shop/apex.toml", "rules.stale-path.impact = 7\nrules.stale-symbol.impact = 7\n");
  const scan = (name, ...flags) => {
    apex("scan", "shop", "--offline", "--out", name, ...flags);
    pages[name] = join(scratch, name, "report.html");
  };
  scan("demo");
  // A change to the guide in the second of three weeks, of which the middle one has no session.
  execFileSync("git", ["clone", "-q", "shop", "team"], { cwd: scratch });
  write("team/AGENTS.md", "# Shop\n\n- Run the tests with `make test`.\n- Run `mypy shop` before you commit.\n- Try `jq . data`.\n");
  const date = "2025-03-26T12:00:00Z";
  const commit = ["-C", "team", "-c", "user.name=Kim", "-c", "user.email=kim@example.com", "commit", "-qam", "Ask for mypy", `--date=${date}`];
  execFileSync("git", commit, { cwd: scratch, env: { PATH: process.env.PATH, GIT_COMMITTER_DATE: date } });
  for (const [day, moved] of [[1, "03-18"], [2, "03-19"], [3, "04-01"]]) {
    const log = readFileSync(join(scratch, `shop/agent-logs/session-${day}.jsonl`), "utf8");
    write(`logs/session-${day}.jsonl`, log.replaceAll(`03-1${day}`, moved));
  }
  apex("scan", "team", "--offline", "--out", "sessions", "--logs", "logs", "--now", "2025-04-10");
  pages.sessions = join(scratch, "sessions/report.html");
  write("shop/.claude/settings.json", '{"permissions": {"allow": ["Bash"]}}');
  apex("scan", "shop", "--offline", "--out", "compared", "--only", "source-code", "--now", "2025-01-01");
  scan("compared", "--baseline", "demo/findings.json");
  write(`shop/.claude/commands/<img src=x onerror="window.hacked=1">\u202E.md`, `# ${MARKUP}\n`);
  scan("hostileFile");
  const hostileName = { repository: `zeta/${MARKUP}` };
  merged("many", { source_code: { insights: Array.from({ length: 11 }, (_, n) => insight(`file${n}`, { impact: n ? 2 : 9 })) } }, hostileName);
  merged("few", { source_code: { insights: [insight("file1", { impact: 4 })] } }, { repository: "aBc/a-repository-with-a-rather-long-name" });
  apex("rollup", "demo", "many", "few", "--out", "rollup");
  pages.rollup = join(scratch, "rollup/rollup.html");
  const last = insight("last", { impact: 1, description: `</noscript>${MARKUP} in deep/down.py` });
  pages.long = merged("long", { source_code: { insights: [...Array.from({ length: 49 }, (_, n) => insight(`file${n}`)), last] } });
  pages.clean = merged("clean", { source_code: {} });

  const types = ["code_snippet", "git_log", "review_comment", "pr_comment", "ci_output", "agent_conversation"];
  const locations = [MARKUP, "javascript:window.hacked=1", "https://elsewhere.example/x"];
  const evidence = types.flatMap((type) => locations.map((location) => ({ type, location, detail: MARKUP, snippet: MARKUP })));
  const action = { title: MARKUP, description: `[x](javascript:1) \`${MARKUP}`, type: "add_docs", example_fix: MARKUP };
  const file = { path: MARKUP, category: MARKUP, purpose: MARKUP, loaded_by: [{ agent: MARKUP, trigger: "always", via: MARKUP }], links_in: [MARKUP] };
  const fixture = fileURLToPath(new URL("../../fixtures/runs", import.meta.url));
  apex("scan", "shop", "--only", "agent-runs", "--logs", fixture, "--out", "runs");
  pages.runs = join(scratch, "runs/report.html");
  const queries = [{ query: MARKUP, count: 3 }];
  const routing = { since: "2025-01-01", until: "2025-06-01", requests: 9, empty_shortlists: 3, degraded: 0, own_requests: 6, acceptance: null };
  const section = { ...routing, skill_count: 1, skills: [{ skill_id: MARKUP, offered: 6, taken: null }], unanswered: queries, unused: null };
  const metadata = { scan_id: "s", repository: "skills", generated_at: "2025-06-01T00:00:00Z", data_source: "agent_logs", analyzer: "skill-routing", tools: ["skillmux"] };
  pages.skills = merged("skills", { "skill-routing": { metadata, section } });
  pages.hostile = merged(
    "hostile",
    {
      github_data: { insights: [insight(MARKUP, { title: MARKUP, description: MARKUP, evidence, action })], code_map: [{ path: MARKUP, is_folder: false, bytes: 9, heat: 1 }] },
      context_inventory: { context_inventory: { files: [file, { path: "__proto__" }], agents: [{ agent: MARKUP, always_on_tokens: 5, always_loaded: [MARKUP] }] } },
    },
    { repository: MARKUP, remote: "https://github.com/acme/shop", commit: "abc1234" },
  );
});
after(() => browser.close());

/** Runs `body` on a page, and fails on any console error, dialog or request for something else. */
function onPage(title, name, body, { hash = "", ...options } = {}) {
  test(title, async () => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    const address = pathToFileURL(pages[name]).href;
    const problems = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => problems.push(dialog.message()));
    page.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
    await page.goto(address + hash);
    await body(page);
    await context.close();
    assert.deepEqual(problems, []);
  });
}

const rules = (page) => page.locator(".finding:visible .facts code").allTextContents();
const files = (page) => page.locator(".file:visible > a").evaluateAll((links) => links.map((link) => link.dataset.path));
const filter = (page, name) => page.locator(`.filters [name=${name}]`);
const card = (page, rule) => page.locator(".finding", { has: page.locator(`.facts code:text-is("${rule}")`) });

onPage("the runs show their totals, and a hypothesis as one", "runs", async (page) => {
  assert.deepEqual(await page.locator("#runs .figures dt + dd").allTextContents(), ["1", "0", "2", "1"]);
  assert.match(await page.locator("#runs").textContent(), /hypothesis, not checked: The formatter/);
  assert.equal(await page.locator("#skills").count(), 0);
});

onPage("skill routing shows what is unavailable as such, and queries as text", "skills", async (page) => {
  assert.deepEqual(await page.locator("#skills .figures dt + dd").allTextContents(), ["6", "unavailable", "3", "0"]);
  assert.match(await page.locator("#skills").textContent(), /<img src=x/);
  assert.equal(await page.locator("#skills img, #runs").count(), 0);
});

onPage("each filter narrows the findings", "demo", async (page) => {
  for (const [name, value, expected] of [
    ["severity", "high", ["stale-path", "stale-symbol"]],
    ["category", "TCG", ["broken-hook"]],
    ["effort", "low", []],
    ["source", "source_code", ["hidden-prerequisite"]],
    ["confidence", "medium", ["hidden-coupling"]],
  ]) {
    await filter(page, name).selectOption(value);
    assert.deepEqual(await rules(page), expected, name);
    await page.locator("#findings").getByRole("button", { name: "Show all" }).click();
  }
  await filter(page, "q").fill("MISSING column");
  assert.deepEqual(await rules(page), ["hidden-coupling"]);
  assert.equal(await page.locator("#findings output").textContent(), "1 of 6 findings");
});

onPage("the search, filters and order survive a reload", "demo", async (page) => {
  await filter(page, "sort").selectOption("impact");
  await filter(page, "source").selectOption("agent_context");
  await filter(page, "q").fill("agents.md");
  await page.reload();
  assert.deepEqual(await rules(page), ["stale-path", "stale-symbol", "hidden-prerequisite", "ci-gate-unmentioned"]);
  assert.equal(await filter(page, "q").inputValue(), "agents.md");
});

onPage(
  "a deep link opens its finding",
  "demo",
  async (page) => {
    assert.deepEqual(await page.locator(".finding[open]").evaluateAll((open) => open.map((one) => one.id)), ["F-006"]);
    const box = await page.locator("#F-006").boundingBox();
    assert.ok(box.y >= 0 && box.y < 400);
  },
  { hash: "#F-006" },
);

onPage(
  "a link to a finding that a filter hides lifts the filter",
  "demo",
  async (page) => {
    await page.locator("#start a").first().click();
    assert.ok(await card(page, "stale-path").locator(".evidence").isVisible());
  },
  { hash: "#severity=low" },
);

onPage("a mark shows on its tile and in the list below the map", "demo", async (page) => {
  assert.match(await page.locator("#treemap .wide-only g:has(.mark) > title").textContent(), /^shop\/tax\.py.*\n.*Bug fixes cluster/);
  await page.locator("#marks summary").click();
  assert.match(await page.locator("#marks li").innerText(), /Bug fixes cluster in shop\/tax\.py.*fix-hotspot/);
});

onPage("each picture leads to its findings, and the back button undoes it", "demo", async (page) => {
  await page.getByText("The findings by impact and effort").click();
  await page.locator('#scatter [data-filter="scores=7-1"]').click();
  assert.deepEqual(await rules(page), ["stale-path"]);
  await page.locator("#always-on .parts a", { hasText: "AGENTS.md" }).first().click();
  assert.deepEqual(await rules(page), ["stale-path", "stale-symbol", "hidden-prerequisite"]);
  await page.goBack();
  await page.locator("#findings output", { hasText: "with impact 7" }).waitFor();
});

for (const width of [1280, 320]) {
  onPage(
    `every tile shows its name, and a finding has one dot: ${width}px`,
    "demo",
    async (page) => {
      const tiles = await page.locator("#treemap svg:visible p").evaluateAll((all) => all.map((tile) => [tile.textContent, tile.scrollHeight <= tile.clientHeight]));
      assert.ok(tiles.length > 5 && tiles.every(([name, fits]) => /\w/.test(name) && fits), JSON.stringify(tiles));
      // The coupling cites two files.
      const dotted = page.locator(`#treemap svg:visible a[href="#${await card(page, "hidden-coupling").getAttribute("id")}"]`);
      assert.equal(await dotted.count(), 1);
      await dotted.click();
      assert.ok(await card(page, "hidden-coupling").locator(".evidence").isVisible());
    },
    { viewport: { width, height: 800 } },
  );
}

onPage("the back button undoes a filter, and a whole search, without leaving the page", "demo", async (page) => {
  await filter(page, "severity").selectOption("high");
  await filter(page, "q").pressSequentially("round");
  assert.deepEqual(await rules(page), ["stale-symbol"]);
  for (const tally of ["2 of 6", "6 of 6"]) {
    await page.goBack();
    await page.locator("#findings output", { hasText: tally }).waitFor();
  }
});

onPage(
  "the address names a finding only while it is open",
  "demo",
  async (page) => {
    await page.locator("#F-003 > summary").click();
    assert.equal(new URL(page.url()).hash, "");
    await page.locator("#F-002 > summary").click();
    assert.equal(new URL(page.url()).hash, `#finding=${await page.locator("#F-002").getAttribute("data-fingerprint")}`);
  },
  { hash: "#F-003" },
);

onPage("a copied link finds its finding at another rank, or says that it is gone", "demo", async (page) => {
  const links = {};
  for (const rule of ["hidden-coupling", "broken-hook"]) {
    await card(page, rule).locator("summary").click();
    await card(page, rule).getByRole("button", { name: "Copy link" }).click();
    links[rule] = new URL(await page.evaluate(() => navigator.clipboard.readText())).hash;
  }
  const next = await page.context().newPage();
  await next.goto(pathToFileURL(pages.sessions).href + links["hidden-coupling"]);
  assert.ok(await card(next, "hidden-coupling").locator(".evidence").isVisible());
  assert.notEqual(await card(next, "hidden-coupling").getAttribute("id"), await card(page, "hidden-coupling").getAttribute("id"));
  await next.goto(pathToFileURL(pages.compared).href + links["broken-hook"]);
  assert.match(await next.locator("#notice").textContent(), /does not have the finding/);
});

onPage("an agent's tokens are the sum of the parts that are listed under it", "demo", async (page) => {
  const sum = (texts) => texts.reduce((total, text) => total + Number(text.replaceAll(",", "")), 0);
  const agent = page.locator("#always-on .agent", { hasText: "Claude Code" });
  const total = sum(await agent.locator(".bar-name data").allTextContents());
  assert.match(await agent.textContent(), /descriptions of skills/);
  assert.equal(sum(await agent.locator(".parts data").allTextContents()), total);
  await agent.locator(".bar-name a").click();
  assert.equal(sum((await page.locator("#pane ol").innerText()).match(/[\d,]+(?= tokens)/g)), total);
});

onPage("a guide shows each claim's verdict, and a false one leads to its finding", "demo", async (page) => {
  await page.locator(".guide > summary", { hasText: "AGENTS.md" }).click();
  const claims = await page.locator(".guide[open] li").allInnerTexts();
  assert.deepEqual(claims.map((claim) => claim.split(/\s+/).slice(1, 4).join(" ")), ["3 false shop/routes.py", "4 false round_money", "5 true make"]);
  await page.locator(".guide[open] li a").last().click();
  assert.ok(await card(page, "stale-symbol").locator(".evidence").isVisible());
});

onPage("weeks are drawn by date, with the guide's change between them", "sessions", async (page) => {
  const chart = page.locator("#weeks .chart").first();
  assert.deepEqual(await chart.locator(".date:visible").allTextContents(), ["2025-03-17", "2025-03-31"]);
  const marks = [chart.locator("rect").first(), chart.locator(".change", { hasText: "AGENTS.md: Ask for mypy" }).locator("path"), chart.locator("rect").last()];
  const [before, change, later] = await Promise.all(marks.map(async (mark) => (await mark.boundingBox()).x));
  assert.ok(before < change && change < later);
});

onPage("a costly cause leads to its finding, which says how to open a session", "sessions", async (page) => {
  await page.locator("#causes a").first().click();
  const command = await page.locator(".finding[open] .how-to-open code").last().textContent();
  assert.match(execFileSync("sh", ["-c", command], { env: { HOME: scratch, PATH: process.env.PATH }, encoding: "utf8" }), /make test|Connection refused/);
});

onPage(
  "a rollup has every finding within reach, worst first and with names as they are spelt",
  "rollup",
  async (page) => {
    const worst = page.locator("#repositories > details").first();
    assert.match(await worst.locator("> summary").innerText(), /^blocked\s+zeta\/<\/script>.*11 findings/s);
    assert.equal(await worst.locator(".listed").count(), 11);
    await page.locator("#shared summary").click();
    const rows = page.locator("#shared .start li");
    assert.deepEqual(await rows.locator(".badge").allInnerTexts(), ["critical", "high", "medium", ...Array(10).fill("low")]);
    assert.equal(await rows.nth(2).locator(".name").innerText(), "aBc/a-repository-with-a-rather-long-name");
    assert.ok((await rows.nth(2).locator("div").boundingBox()).width > 200);
    await rows.last().locator("a").click();
    await worst.locator(".listed[open] .action").waitFor();
    assert.equal(await page.locator("img").count(), 0);
  },
  { viewport: { width: 320, height: 800 } },
);

onPage("evidence has line numbers and permalinks", "demo", async (page) => {
  const evidence = card(page, "stale-path").locator(".evidence");
  assert.equal(await evidence.locator(".number").textContent(), "3");
  const links = await evidence.locator("a[rel]").evaluateAll((all) => all.map((link) => link.href));
  assert.match(links[0], /^https:\/\/github\.com\/acme\/shop\/blob\/[0-9a-f]{40}\/AGENTS\.md\?plain=1#L3$/);
  assert.match(links[1], /^https:\/\/github\.com\/acme\/shop\/commit\/[0-9a-f]{40}$/);
});

onPage(
  "the buttons copy the fix, the prompt and a link",
  "demo",
  async (page) => {
    const copied = async (name) => {
      await page.locator("#F-001").getByRole("button", { name }).click();
      await page.locator("#notice", { hasText: "Copied" }).waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    };
    assert.match(await copied("Copy the fix"), /^Change `shop\/routes.py` to .*Name the path.*- AGENTS\.md:3: replace `shop\/routes.py` with `shop\/urls.py`\n$/s);
    assert.equal(await copied("agent prompt"), apex("show", "F-001", "--prompt", "--out", "demo"));
    assert.match(await copied("Copy link"), /report\.html#finding=[0-9a-f]{16}$/);
  },
  { hash: "#F-001" },
);

onPage("each filter narrows the tree", "demo", async (page) => {
  for (const [name, value, expected] of [
    ["kind", "skill", [".claude/skills/ship/SKILL.md"]],
    ["agent", "codex", ["AGENTS.md"]],
    ["trigger", "glob", [".cursor/rules/web.mdc"]],
    ["usefulness", "low", [".claude/settings.json"]],
  ]) {
    await filter(page, name).selectOption(value);
    assert.deepEqual(await files(page), expected, name);
    await filter(page, name).selectOption("");
  }
  await filter(page, "text").fill("a release");
  await page.reload();
  assert.deepEqual(await files(page), [".claude/skills/ship/SKILL.md"]);
  assert.equal(await page.locator(".folder:visible").count(), 3);
});

onPage("choosing an agent shows what it loads, in order", "demo", async (page) => {
  await page.locator("#always-on").getByRole("link", { name: "Claude Code", exact: true }).click();
  assert.deepEqual(await page.locator("#pane ol code").allTextContents(), ["CLAUDE.md", "AGENTS.md"]);
  assert.ok(!(await files(page)).includes(".cursor/rules/web.mdc"));
});

onPage(
  "findings and context files link to each other",
  "demo",
  async (page) => {
    await page.locator("#F-001").getByRole("link", { name: "Who loads it" }).click();
    assert.match(await page.locator("#pane").textContent(), /Claude Code \(through CLAUDE\.md\)/);
    await page.locator("#pane").getByRole("link", { name: "round_money" }).click();
    assert.ok(await card(page, "stale-symbol").locator(".evidence").isVisible());
  },
  { hash: "#F-001" },
);

onPage("the keyboard reaches a picture and opens a finding", "demo", async (page) => {
  await page.getByText("The findings by impact and effort").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.deepEqual(await rules(page), ["stale-path"]);
  await page.locator("#findings").getByRole("button", { name: "Show all" }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(".finding[open]").count(), 1);
});

onPage("a baseline shows what is new, fixed and unchanged", "compared", async (page) => {
  assert.match(await page.locator("#totals").textContent(), /1 new\s*1 fixed · 5 unchanged/);
  assert.match(await page.locator("#changes").textContent(), /PostToolUse/);
  await page.getByRole("link", { name: "1 new" }).click();
  assert.deepEqual(await rules(page), ["unsafe-permissions"]);
});

onPage(
  "findings are readable without script",
  "demo",
  async (page) => {
    await page.locator("#F-001 > summary").click();
    assert.match(await page.locator("#F-001 .evidence").innerText(), /Routes are in/);
    assert.equal(await page.locator("button:visible, select:visible").count(), 0);
  },
  { javaScriptEnabled: false },
);

for (const javaScriptEnabled of [true, false]) {
  onPage(
    `the end of a long list is found and read as text, with script ${javaScriptEnabled ? "on" : "off"}`,
    "long",
    async (page) => {
      if (javaScriptEnabled) await filter(page, "q").fill("deep/down.py");
      assert.equal(await page.locator(".finding:visible").count(), javaScriptEnabled ? 1 : 50);
      await page.locator("#F-050 > summary").click();
      assert.ok((await page.locator("#F-050 > p, #F-050 > noscript > p").textContent()).startsWith("</noscript></script><img"));
      assert.equal(await page.locator("img").count(), 0);
    },
    { javaScriptEnabled },
  );
}

onPage("print shows every finding's evidence and no control", "demo", async (page) => {
  await page.emulateMedia({ media: "print" });
  assert.ok(await page.locator("#F-006 .evidence").evaluate((evidence) => evidence.checkVisibility()));
  assert.equal(await page.locator("button:visible, select:visible").count(), 0);
});

onPage("with no findings and sources unread, the verdict is not green and says what it rests on", "clean", async (page) => {
  assert.match(await page.locator("#verdict").innerText(), /^No findings in what was read.*Read\s+source code.*agent logs, so apex cannot see the errors/s);
  assert.equal(await page.locator(".productive").count(), 0);
});

onPage("the verdict says how many claims were checked", "sessions", async (page) => {
  assert.match(await page.locator("#verdict").innerText(), /Checked\s+\d of \d claims in the guides/);
});

for (const name of ["hostile", "hostileFile"]) {
  onPage(`hostile text stays text: ${name}`, name, async (page) => {
    await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
    for (const link of await page.locator(".file > a").all()) await link.click();
    await page.locator(".file > a", { hasText: "onerror" }).click();
    assert.ok((await page.locator("#pane").innerText()).includes("</script><img src=x"));
    await filter(page, "agent").selectOption({ index: 1 });
    assert.equal(await page.evaluate(() => window.hacked), undefined);
    assert.equal(await page.locator("img, [onerror]").count(), 0);
    assert.ok(!(await page.locator("html").textContent()).includes("\u202E"));
    const addresses = await page.locator("a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    assert.deepEqual(addresses.filter((address) => !/^(#|https:\/\/github\.com\/acme\/shop\/)/.test(address)), []);
  });
}

test("the policy stops a request and a script that got in", async () => {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(pages.demo).href);
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const directives = [];
        addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective) === 2 && resolve(directives.sort()));
        document.body.append(Object.assign(new Image(), { src: "elsewhere.png" }), Object.assign(document.createElement("script"), { text: "1" }));
      }),
  );
  assert.deepEqual(blocked, ["img-src", "script-src-elem"]);
  await page.close();
});

for (const [name, colorScheme, width] of [
  ["compared", "light", 1280],
  ["compared", "dark", 1280],
  ["compared", "light", 320],
  ["clean", "dark", 320],
  ["rollup", "light", 1280],
  ["rollup", "dark", 320],
  ["sessions", "dark", 320],
  ["runs", "light", 320],
  ["skills", "dark", 320],
]) {
  onPage(
    `axe finds nothing serious, and nothing overflows: ${name}, ${colorScheme}, ${width}px`,
    name,
    async (page) => {
      await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    },
    { colorScheme, viewport: { width, height: 800 }, hash: name === "compared" ? "#file=AGENTS.md" : "" },
  );
}
