// The server that the extension carries, and its Python environment in the extension's storage.
import { existsSync, readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as l10n from "@vscode/l10n";
import { sources } from "./sources";
import { getUv, type Watcher } from "./uv";

/** bundle.json, which build.ts writes beside the wheel. */
export interface Bundle {
  wheel: string;
  /** Changes with the wheel and the requirements. */
  id: string;
  /** The Pythons that each build of torch is pinned for. `BUILD.txt` holds its requirements. */
  pythons: Record<string, string>;
}

export interface Choice {
  /** Unset means the one that pip or uv is set up to use. */
  index?: string;
  gpu?: boolean;
}

/** PyPI's torch is for CUDA on Linux and for the CPU on Windows. The other builds are PyTorch's. */
export const BUILDS = { pypi: "pypi", linuxCpu: "cpu", windowsGpu: "cu130" };

export function torchBuild(gpu = false, platform = process.platform): string {
  if (platform === "linux" && !gpu) {
    return BUILDS.linuxCpu;
  }
  return platform === "win32" && gpu ? BUILDS.windowsGpu : BUILDS.pypi;
}

export class Installation {
  private readonly bundle: Bundle;
  private readonly venv: string;
  private readonly python: string;
  private readonly receipt: string;

  constructor(
    private readonly bundled: string,
    private readonly storage: string,
  ) {
    this.bundle = JSON.parse(readFileSync(join(bundled, "bundle.json"), "utf8"));
    this.venv = join(storage, "venv");
    this.python = join(this.venv, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
    this.receipt = join(this.venv, "installed.json");
  }

  /** What was chosen for the server that is installed, if one is. */
  get installed(): (Choice & { id: string; python: string }) | undefined {
    try {
      return existsSync(this.python) ? JSON.parse(readFileSync(this.receipt, "utf8")) : undefined;
    } catch {
      return undefined;
    }
  }

  get isOutdated(): boolean {
    return (this.installed ?? this.bundle).id !== this.bundle.id;
  }

  /** Not the `csc-lsp` script: Windows cannot replace it while another window runs it. */
  get command(): string[] {
    return [this.python, "-I", "-c", "from csc_lsp.main import main; raise SystemExit(main())"];
  }

  has(gpu: boolean): boolean {
    return torchBuild(gpu) in this.bundle.pythons;
  }

  /** Make the next install start from nothing, as a broken environment needs. */
  forget(): Promise<void> {
    return rm(this.receipt, { force: true });
  }

  /** Install or upgrade. uv downloads everything first, so a failed download breaks nothing. */
  async install({ index, gpu = false }: Choice, watcher: Watcher): Promise<void> {
    const build = torchBuild(gpu);
    const python = this.bundle.pythons[build];
    if (!python) {
      const text = l10n.t("This .vsix has no checksum for the {build} build of torch.", { build });
      throw new Error(text);
    }
    const from = await sources(index);
    const cache = join(this.storage, "cache"); // lets a second try go on where the first stopped
    from.env.UV_CACHE_DIR = cache;
    from.env.UV_PYTHON_INSTALL_DIR ??= join(this.storage, "python");
    const uv = await getUv(this.storage, from, watcher);

    if (this.installed?.python !== python) {
      await uv("venv", "--no-project", "--clear", "--python", python, this.venv);
    }
    const pip = (...args: string[]) => uv("pip", ...args, "--python", this.python, "--no-build");
    const sync = ["sync", "--require-hashes", join(this.bundled, `${build}.txt`)];
    await pip(...sync).catch((error: Error) => {
      if (build === BUILDS.pypi || !error.message.includes("torch==")) {
        throw error;
      }
      return pip(...sync, "--find-links", from.torchPage(build)); // the user's sources lack it
    });
    await pip("install", "--no-deps", "--reinstall", join(this.bundled, this.bundle.wheel));
    await writeFile(this.receipt, JSON.stringify({ id: this.bundle.id, python, index, gpu }), {
      mode: 0o600, // the index's address may hold a password
    });
    await rm(cache, { recursive: true, force: true }).catch(() => {}); // another window may use it
  }
}
