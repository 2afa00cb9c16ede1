// Where packages come from. Nothing here need be trusted: every file must match a pinned checksum.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import which from "which";

const PYPI = "https://pypi.org/simple";
const PYTORCH = "https://download.pytorch.org/whl/{build}/torch/";

/** Mirrors of PyPI in mainland China. With these, Python and torch come from there too. */
export const MIRRORS = {
  tsinghua: "https://pypi.tuna.tsinghua.edu.cn/simple",
  aliyun: "https://mirrors.aliyun.com/pypi/simple",
  ustc: "https://mirrors.ustc.edu.cn/pypi/simple",
};
const PYTORCH_MIRROR = "https://mirrors.aliyun.com/pytorch-wheels/{build}/";
const PYTHON_MIRROR = "https://registry.npmmirror.com/-/binary/python-build-standalone";

export interface Sources {
  /** The index that uv itself is fetched from. */
  index: string;
  /** What tells uv the rest. */
  env: NodeJS.ProcessEnv;
  /** The page that lists a build of torch which PyPI lacks, such as `cpu`. */
  torchPage(build: string): string;
}

/** The sources for a chosen index or, if none is chosen, those that uv or pip is set up to use. */
export async function sources(chosen?: string): Promise<Sources> {
  const pip = await pipSettings();
  const inChina = Object.values(MIRRORS).includes(chosen ?? "");
  const env: NodeJS.ProcessEnv = {
    UV_DEFAULT_INDEX: process.env.UV_INDEX_URL ?? pip.get("index-url"),
    UV_EXTRA_INDEX_URL: chosen ? undefined : pip.get("extra-index-url")?.replace(/\s+/g, " "),
    UV_FIND_LINKS: pip.get("find-links")?.replace(/\s+/g, ","),
    UV_INSECURE_HOST: pip.get("trusted-host")?.replace(/\s+/g, " "),
    SSL_CERT_FILE: pip.get("cert"),
    HTTPS_PROXY: pip.get("proxy"),
    UV_PYTHON_INSTALL_MIRROR: inChina ? PYTHON_MIRROR : undefined,
    ...process.env,
    ...(chosen && { UV_DEFAULT_INDEX: chosen }),
    UV_INDEX_STRATEGY: "unsafe-best-match", // as pip does
  };
  return {
    index: env.UV_DEFAULT_INDEX ?? PYPI,
    env,
    torchPage: (build) => (inChina ? PYTORCH_MIRROR : PYTORCH).replace("{build}", build),
  };
}

/** uv reads neither pip's files nor its variables. */
async function pipSettings(): Promise<Map<string, string>> {
  const listed = await pipConfigList().catch(() => "");
  const settings = new Map<string, string>();
  for (const [, key, value] of listed.matchAll(/^(?:global|install)\.([\w-]+)='(.*)'/gm)) {
    settings.set(key!, value!.replace(/\\(.)/g, (_, c) => (c === "n" ? " " : c)).trim());
  }
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith("PIP_") && value) {
      settings.set(name.slice(4).toLowerCase().replaceAll("_", "-"), value.trim());
    }
  }
  return settings;
}

async function pipConfigList(): Promise<string> {
  const python = await which(process.platform === "win32" ? "py" : "python3").catch(() =>
    which("python"),
  );
  const command = ["-m", "pip", "config", "list"];
  const options = { cwd: __dirname, timeout: 20_000, windowsHide: true };
  return (await promisify(execFile)(python, command, options)).stdout;
}
