// A user's session in VS Code. tests/editors/test_vscode_extension.py sets it up and runs it:
//   node session.mjs CHROMIUM URL PROJECT FILE...
// It leaves vscode.png, or failure.png, in the current folder.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "playwright-core";

const [executablePath, url, project, ...formats] = process.argv.slice(2);
const TYPO = "如果遇到问提，请及时联系我们。";

const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({ viewport: { width: 900, height: 480 } });
page.setDefaultTimeout(90_000);
const editor = page.locator(".part.editor");
const status = page.locator('[id="csc-lsp.csc-lsp.status"]');

async function pick(query, label = query) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(query);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
}

const run = (command) => pick(`>${command}`, command);

async function open(file) {
  await pick(file);
  await editor.locator(".tab.active", { hasText: file }).waitFor();
}

/** Wait for so many squiggles. By default anywhere: a notebook floats outside the editor. */
async function squiggles(count, place = page) {
  const all = place.locator(".squiggly-warning:visible");
  await all.nth(count).waitFor({ state: "detached" });
  if (count > 0) {
    await all.nth(count - 1).waitFor();
  }
}

/** Go to the next squiggle and open its quick fixes. The first must hold the suggestion. */
async function firstFix(suggestion) {
  await page.keyboard.press("Alt+F8");
  await page.locator(".marker-widget", { hasText: suggestion }).waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+.");
  const fix = page.locator(".action-widget .monaco-list-row.focused", { hasText: suggestion });
  await fix.waitFor();
}

const configure = (settings) =>
  writeFile(join(project, ".vscode", "settings.json"), JSON.stringify(settings));

const steps = {
  async "underlines and fixes a typo in Restricted Mode"() {
    await page.goto(`${url}?folder=${encodeURIComponent(project)}`);
    await page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
    await open("crlf.md");
    await squiggles(1);
    await status.filter({ hasText: "CSC small · cpu" }).waitFor();
    await firstFix("问题");
    await page.keyboard.press("Enter");
    await squiggles(0);
    await page.keyboard.press("Control+s");
    await editor.locator(".tab.dirty").waitFor({ state: "detached" });
  },

  async "checks the prose of each format, and of notebook cells"() {
    for (const file of [...formats, "cells.ipynb"]) {
      await open(file);
      await squiggles(1);
      await editor.locator(".tab.active").click({ button: "middle" });
      await squiggles(0);
    }
  },

  async "checks an untitled buffer"() {
    await run("File: New Untitled Text File");
    await editor.locator(".tab.active", { hasText: "Untitled" }).waitFor();
    await page.keyboard.insertText(TYPO);
    await squiggles(1);
    await run("View: Revert and Close Editor");
  },

  async "uses the workspace's path once trusted, and says what to do about a missing command"() {
    await run("Workspaces: Manage Workspace Trust");
    await page.locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ }).first().click();
    await status.locator(".codicon-error").waitFor();
    await page.keyboard.press("Escape");
    await run("Notifications: Show Notifications"); // VS Code does not always show a toast
    await page.locator(".notifications-center", { hasText: /Cannot find .*absent.csc-lsp/ }).waitFor();
    await run("Notifications: Clear All Notifications");
    await configure({});
    await open("guide.md");
    await squiggles(2);
  },

  async "follows a change of settings"() {
    await configure({ "csc.words": ["己经"] });
    await squiggles(1);
    await configure({});
    await squiggles(2);
  },

  async "checks the commit box"() {
    const box = page.locator(".scm-editor");
    await run("Source Control: Focus on Changes View");
    await box.click();
    await page.keyboard.insertText(TYPO);
    await squiggles(1, box);
    await run("View: Toggle Primary Side Bar Visibility");
  },

  async "looks as the manual shows it"() {
    await editor.locator(".view-line", { hasText: "现在可以" }).click();
    await page.keyboard.press("End");
    await firstFix("问题");
    await page.screenshot({ path: "vscode.png" });
    await page.keyboard.press("Escape");
  },

  async "restarts the server and shows the log"() {
    const starts = page.locator(".part.panel .view-line", { hasText: "--stdio" });
    await run("CSC: Show Log");
    await starts.first().waitFor();
    await run("View: Clear Output");
    await starts.first().waitFor({ state: "detached" });
    await run("CSC: Restart Server");
    await starts.waitFor();
    await status.filter({ hasText: "CSC small · cpu" }).waitFor();
    await squiggles(2);
  },
};

try {
  for (const [name, step] of Object.entries(steps)) {
    console.log(`${process.uptime().toFixed()} s: ${name}`);
    await step();
  }
} catch (error) {
  await page.screenshot({ path: "failure.png" });
  throw error;
} finally {
  await browser.close();
}
