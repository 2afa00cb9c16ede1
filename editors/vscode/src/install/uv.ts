// Get uv and run it. It needs no Python, and fetches one by checksums of its own.
import { execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import * as l10n from "@vscode/l10n";
import { unzipSync } from "fflate";
import which from "which";
import type { Sources } from "./sources";

const VERSION = "0.14.0";
const OLDEST_USABLE = "uv 0.9.0";
/** The tag and SHA-256 of uv's wheel, on each platform that torch has wheels for. */
const WHEELS: Record<string, [string, string]> = {
  "darwin-arm64": [
    "macosx_11_0_arm64",
    "facb765f1064d5831935155ff350e181a691aeb57671edac3df03e4fc19c43ee",
  ],
  "linux-arm64": [
    "manylinux_2_28_aarch64",
    "48006965143d897c13ea391911db5611305bddbfb87cd3703ee5ffe72515a471",
  ],
  "linux-x64": [
    "manylinux2014_x86_64.manylinux_2_17_x86_64",
    "db600d1278ae358b79cad74f956e1e147a9d234303dbf67c2749bb9f0446bb66",
  ],
  "win32-x64": ["win_amd64", "bf2aa77b0798ddc74520593c4a89f37deca603761eec08a792587a934f42ecb3"],
};

export interface Watcher {
  signal?: AbortSignal;
  /** Takes each line of progress. */
  say(line: string): void;
}

/** Runs uv with these arguments. If it fails, the error holds what it said. */
export type Uv = (...args: string[]) => Promise<void>;

/** The user's uv if it is recent, or else ours, which is kept in the folder and runs there. */
export async function getUv(folder: string, from: Sources, watcher: Watcher): Promise<Uv> {
  await mkdir(folder, { recursive: true });
  const program = (await usersUv().catch(() => undefined)) ?? (await ownUv(folder, from, watcher));
  return async (...args) => {
    const env = { ...from.env, NO_COLOR: "1" };
    const { signal } = watcher;
    const child = spawn(program, args, { cwd: folder, env, signal, windowsHide: true });
    const said: string[] = [];
    child.stdout.resume();
    createInterface(child.stderr).on("line", (line) => {
      said.push(line);
      watcher.say(line);
    });
    const [code] = await once(child, "close");
    if (code !== 0) {
      const start = said.findIndex((line) => /^\s*(error|×)/.test(line));
      throw new Error(said.slice(Math.max(start, 0)).join(" ").replace(/[\s×│├╰─▶]+/g, " ").trim());
    }
  };
}

async function usersUv(): Promise<string | undefined> {
  const program = await which("uv");
  const { stdout } = await promisify(execFile)(program, ["--version"], { windowsHide: true });
  return stdout.localeCompare(OLDEST_USABLE, "en", { numeric: true }) >= 0 ? program : undefined;
}

async function ownUv(folder: string, { index }: Sources, { signal, say }: Watcher): Promise<string> {
  const platform = `${process.platform}-${process.arch}`;
  if (!WHEELS[platform]) {
    throw new Error(l10n.t("PyTorch has no build for this platform ({platform}).", { platform }));
  }
  const [tag, checksum] = WHEELS[platform];
  const suffix = process.platform === "win32" ? ".exe" : "";
  const program = join(folder, `uv-${VERSION}${suffix}`);
  if (existsSync(program)) {
    return program;
  }
  say("Downloading uv");
  const file = `uv-${VERSION}-py3-none-${tag}.whl`;
  const home = new URL(`${index.replace(/\/+$/, "")}/uv/`);
  const page = await get(home, home, signal);
  const link = [...page.body.toString().matchAll(/href=["']([^"'#]+)/g)]
    .map(([, href]) => href!)
    .find((href) => href.includes(file));
  if (!link) {
    throw new Error(l10n.t("{host} does not have {file}.", { host: home.host, file }));
  }
  const { body } = await get(new URL(link, page.url), home, signal);
  if (createHash("sha256").update(body).digest("hex") !== checksum) {
    throw new Error(l10n.t("{file} does not match its checksum, and was not run.", { file }));
  }
  const files = unzipSync(body, { filter: ({ name }) => basename(name) === `uv${suffix}` });
  const part = `${program}.${process.pid}`;
  await writeFile(part, Object.values(files)[0]!, { mode: 0o755 });
  await rename(part, program);
  say("Downloaded uv");
  return program;
}

/** Download a file. A password in the index's address goes to that host alone. */
async function get(url: URL, index: URL, signal?: AbortSignal) {
  const login = Buffer.from(decodeURIComponent(`${index.username}:${index.password}`));
  const headers = new Headers({ Accept: "text/html, */*;q=0.1" });
  if (index.username && url.origin === index.origin) {
    headers.set("Authorization", `Basic ${login.toString("base64")}`);
  }
  try {
    const address = Object.assign(new URL(url), { username: "", password: "" });
    const response = await fetch(address, { headers, signal });
    if (!response.ok) {
      throw new Error(`HTTP ${response.status}`);
    }
    return { url: response.url, body: Buffer.from(await response.arrayBuffer()) };
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    const fields = { host: url.host, cause: message };
    throw new Error(l10n.t("Cannot download from {host}: {cause}", fields));
  }
}
