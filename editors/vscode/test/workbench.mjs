// VS Code in Chromium, and what a user can do and see there.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const PATIENCE = 60_000; // ms

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
export const page = await browser.newPage({ viewport: { width: 900, height: 480 } });
page.setDefaultTimeout(PATIENCE);
export const editor = page.locator(".part.editor");
export const status = page.locator('[id="csc-lsp.csc-lsp.status"]');
export const notices = page.locator(".notification-list-item:visible");

export const row = (hasText) =>
  page.locator(".quick-input-list .monaco-list-row", { hasText }).first();
/** Not with the mouse: the status item's tooltip may cover the button. */
export const press = (name) =>
  notices.getByRole("button", { name, exact: true }).dispatchEvent("click");
export const statusIs = (hasText, options) => status.filter({ hasText }).waitFor(options);

/** An editor that opens late takes the focus, which closes the palette: so try more than once. */
async function pick(query, label = query, tries = 8) {
  try {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(query, { timeout: 3000 });
    await row(label).click({ timeout: 5000 });
  } catch (error) {
    if (tries === 1) {
      throw error;
    }
    await pick(query, label, tries - 1);
  }
}

export const run = (command) => pick(`>${command}`, command);

export async function open(file) {
  await pick(file);
  await editor.locator(".tab.active", { hasText: file }).waitFor();
}

/** Click the status item, and then these entries in turn. */
export async function menu(...entries) {
  await status.click();
  for (const entry of entries) {
    await page.locator(".quick-input-list .label-name", { hasText: entry }).first().click();
  }
}

export async function until(condition) {
  const deadline = Date.now() + PATIENCE;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
    await page.waitForTimeout(100);
  }
}

/** Wait until there are exactly so many. */
export async function exactly(count, things) {
  await things.nth(count).waitFor({ state: "detached" });
  if (count > 0) {
    await things.nth(count - 1).waitFor();
  }
}

/** By default anywhere: a notebook floats outside the editor. */
export const squiggles = (count, place = page) =>
  exactly(count, place.locator(".squiggly-warning:visible"));

/** Go to the next squiggle and open its quick fixes. The first must hold the suggestion. */
export async function firstFix(suggestion) {
  await page.keyboard.press("Alt+F8");
  await page.locator(".marker-widget", { hasText: suggestion }).waitFor();
  await page.keyboard.press("Escape");
  const fix = page.locator(".action-widget .monaco-list-row.focused", { hasText: suggestion });
  // VS Code drops the request if another extension starts meanwhile.
  await until(async () => {
    await page.keyboard.press("Control+.");
    return fix.waitFor({ timeout: 5000 }).then(() => true, () => false);
  });
}

/** Take the steps in order. A failure leaves failure.png in the current folder. */
export async function perform(steps) {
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
}
