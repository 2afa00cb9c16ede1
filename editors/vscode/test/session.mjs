// A new user's session in VS Code. tests/editors/test_vscode_extension.py sets it up and runs it:
//   CHROMIUM=PROGRAM node session.mjs URL USER_FOLDER FILE...
// The current folder holds the projects, and gets the screenshots.
import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { editor, exactly, firstFix, menu, notices, open, page, perform } from "./workbench.mjs";
import { press, row, run, squiggles, status, statusIs, until } from "./workbench.mjs";

const [url, user, ...formats] = process.argv.slice(2);
const TYPO = "如果遇到问提，请及时联系我们。";
const storage = join(user, "globalStorage", "csc-lsp.csc-lsp");

async function editJson(file, changes) {
  const old = JSON.parse(await readFile(file, "utf8"));
  await writeFile(file, JSON.stringify({ ...old, ...changes }));
  return old;
}
/** It takes effect when the window is next loaded. */
const configureUser = (changes) => editJson(join(user, "settings.json"), changes);
const configureProject = (all) => writeFile("project/.vscode/settings.json", JSON.stringify(all));
const problems = (count) =>
  page.locator(`[id="status.problems"] [aria-label*="Warnings: ${count}"]`).waitFor();

/** The notification centre lists every notice, also those whose toast has gone. */
async function allNotices(check) {
  await run("Notifications: Show Notifications");
  await page.locator(".notifications-center.visible").waitFor();
  await check();
  await page.keyboard.press("Escape");
}

async function photograph(path, part = page) {
  await editor.locator(".view-line", { hasText: "现在可以" }).click();
  await page.keyboard.press("End");
  await firstFix("问题");
  await part.screenshot({ path });
  await page.keyboard.press("Escape");
}

await perform({
  async "installs the server with one click, and fixes a typo, in Restricted Mode"() {
    await page.goto(`${url}?folder=${encodeURIComponent(resolve("project"))}`);
    await page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
    await press("Install");
    await notices.filter({ hasText: "Installing the csc-lsp server" }).waitFor();
    await open("crlf.md");
    await statusIs("CSC small", { timeout: 300_000 });
    await squiggles(1);
    await firstFix("问题");
    await page.keyboard.press("Enter");
    await squiggles(0);
    await page.keyboard.press("Control+s");
    await editor.locator(".tab.dirty").waitFor({ state: "detached" });
  },

  async "says that small stands in, and asks the server for base again"() {
    await statusIs("CSC small · cpu");
    await status.locator(".codicon-warning").waitFor();
    await allNotices(() => notices.filter({ hasText: "small model" }).waitFor());
    await run("Notifications: Clear All Notifications");
    await run("CSC: Download the Model");
    await row("Hugging Face").click();
    await notices.filter({ hasText: "127.0.0.1" }).waitFor();
    await run("Notifications: Clear All Notifications");
    await menu("Model", /^\s*small/);
    await status.locator(".codicon-check").waitFor();
  },

  async "checks the prose of each format, and of notebook cells"() {
    for (const file of [...formats, "cells.ipynb"]) {
      await open(file);
      await squiggles(1);
      await editor.locator(".tab.active").click({ button: "middle" });
      await squiggles(0);
    }
  },

  async "checks untitled buffers, which are discarded and saved without an error"() {
    for (const end of ["View: Revert and Close Editor", "File: Save As"]) {
      await run("File: New Untitled Text File");
      await editor.locator('.monaco-editor[data-uri^="untitled"]').click({
        position: { x: 100, y: 200 }, // below the hint's links
      });
      await page.keyboard.insertText(TYPO);
      await squiggles(1);
      await run(end);
    }
    await row("..").waitFor();
    await page.locator(".quick-input-box input").fill(resolve("project/part/saved.txt"));
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await editor.locator(".tab.active", { hasText: "saved.txt" }).waitFor();
    await squiggles(1);
    await allNotices(async () => assert.deepEqual(await notices.allInnerTexts(), []));
    await editor.locator(".tab.active").click({ button: "middle" });
  },

  async "uses the workspace's path once trusted, and names the setting if it is wrong"() {
    const aboutTheProgram = notices.filter({ hasNotText: "'model'" }); // which is wrong too
    await run("Workspaces: Manage Workspace Trust");
    await page.locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ }).first().click();
    await status.locator(".codicon-error").waitFor();
    await run("View: Close All Editors");
    await allNotices(async () => {
      await notices.filter({ hasText: /Cannot find .*absent.csc-lsp.*csc\.path/ }).waitFor();
      for (const program of ["false", "echo"]) {
        await configureProject({ "csc.path": program });
        await notices.filter({ hasText: new RegExp(`/${program}” does not run.*csc.path`) }).waitFor();
        await exactly(1, aboutTheProgram);
      }
    });
    await run("Notifications: Show Notifications");
    await notices.getByText("Set Path").click();
    await page.getByRole("textbox", { name: "csc.path" }).fill(resolve("launcher")); // for the User
    await until(async () => (await readFile(join(user, "settings.json"))).includes("launcher"));
    await editor.locator(".tab.active").click({ button: "middle" });
    await configureProject({});
    await open("guide.md");
    await squiggles(2);
    await allNotices(() => exactly(0, aboutTheProgram));
  },

  async "keeps a path in the User settings when another of them changes"() {
    const server = Number(await readFile("launcher.pid", "utf8"));
    await menu("Pause");
    await statusIs("paused");
    await squiggles(0);
    await menu("Resume");
    await squiggles(2);
    process.kill(server, 0); // throws if it has gone
  },

  async "shows what is excluded or turned off"() {
    await configureProject({ "csc.exclude": ["guide.md"] });
    await statusIs("excluded");
    await configureProject({ "csc.disable": ["order"] });
    await status.locator(".codicon-filter").waitFor();
    await configureProject({});
    await status.locator(".codicon-filter").waitFor({ state: "detached" });
  },

  async "checks the commit box"() {
    const box = page.locator(".scm-editor");
    await run("Source Control: Focus on Changes View");
    await box.click();
    await page.keyboard.insertText(TYPO);
    await squiggles(1, box);
    await page.keyboard.press("Control+a");
    await page.keyboard.press("Delete");
    await run("View: Toggle Primary Side Bar Visibility");
  },

  async "looks as the manual shows it"() {
    await photograph("vscode.png");
    await configureUser({ "csc.path": undefined });
  },

  async "upgrades an older server unasked, and keeps the folders of a workspace apart"() {
    const receipt = join(storage, "venv", "installed.json");
    const { id } = await editJson(receipt, { id: "older" });
    await page.goto(`${url}?workspace=${encodeURIComponent(resolve("both.code-workspace"))}`);
    await statusIs(/^\s*CSC/);
    await open("strict.md");
    await squiggles(2);
    assert.equal((await editJson(receipt, {})).id, id);
    await open("lenient.md");
    await squiggles(1);
    await run("View: Close All Editors");
  },

  async "checks a folder from its menu, and the workspace from the palette"() {
    await run("View: Show Explorer");
    await page.locator(".explorer-item", { hasText: /^lenient$/ }).click({ button: "right" });
    const entry = page.getByRole("menuitem", { name: "Check Folder for Typos" });
    await entry.hover();
    await page.keyboard.press("Enter");
    await problems(1);
    await run("CSC: Check Workspace");
    await problems(3);
    await run("Notifications: Clear All Notifications");
  },

  async "cancels an install, refuses a file that was changed, and tries again"() {
    const asked = [];
    const index = createServer((request, response) => {
      asked.push(request.url);
      if (request.url.endsWith(".whl")) {
        response.end("not uv");
      } else if (asked.length > 1) {
        response.end(wheels.map((name) => `<a href="../../files/${name}">`).join(""));
      } // the first request is never answered
    });
    const code = await readFile(new URL("../src/install/uv.ts", import.meta.url), "utf8");
    const version = /VERSION = "(.+)"/.exec(code)[1];
    const wheels = [...code.matchAll(/"(\w*linux[\w.]+)",/g)].map(
      ([, tag]) => `uv-${version}-py3-none-${tag}.whl`,
    );
    index.listen(0, "127.0.0.1").unref();
    async function chooseIndex() {
      await row("Another index").click();
      await page.locator(".quick-input-message", { hasText: "package index" }).waitFor();
      await page.keyboard.insertText(`http://127.0.0.1:${index.address().port}/simple`);
      await page.keyboard.press("Enter");
      await row("CPU").click();
    }

    await rm(storage, { recursive: true });
    await menu("Restart Server");
    await press("Options");
    await chooseIndex();
    await until(() => asked.length === 1);
    await press("Cancel");
    await statusIs("Install CSC");
    await status.click();
    await chooseIndex();
    const refusal = notices.filter({ hasText: "does not match its checksum" });
    await refusal.waitFor();
    await press("Retry");
    await until(() => asked.length === 5);
    await refusal.waitFor();
    await press("Show Log");
    await page.locator(".part.panel .view-line").first().waitFor();
    index.closeAllConnections();
  },

  async "speaks Chinese when VS Code does"() {
    // What a language pack sets. Without the pack, VS Code's own texts stay English.
    await page.addInitScript(() => (globalThis._VSCODE_NLS_LANGUAGE = "zh-cn"));
    await page.goto(`${url}?folder=${encodeURIComponent(resolve("project"))}`);
    await notices.getByRole("button", { name: "从中国大陆镜像安装" }).waitFor();
    await configureUser({ "csc.path": resolve("launcher") });
    await page.reload();
    await statusIs(/^\s*CSC/);
    await open("guide.md");
    await squiggles(2);
    await photograph("vscode.zh.png", editor);
  },
});
