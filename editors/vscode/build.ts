// Puts what the extension installs in dist/server: the wheel, and its requirements with checksums.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { BUILDS, type Bundle } from "./src/install/installation";
import { sources } from "./src/install/sources";
import { getUv } from "./src/install/uv";

const ROOT = resolve("../..");
const OUT = resolve("dist/server");
const WORK = resolve("dist/work");
const TORCH_PYTHONS = "<3.15"; // those that the pinned torch has wheels for

async function main(): Promise<void> {
  const project = await readFile(join(ROOT, "pyproject.toml"), "utf8");
  const pythons = /^requires-python = "(.+)"/m.exec(project)![1]!;
  const oldest = /\d+\.\d+/.exec(pythons)![0];
  const torch = /"torch==([\d.]+)"/.exec(project)![1]!; // the release that the tests run on

  const from = await sources();
  const uv = await getUv(WORK, from, { say() {} });
  await rm(OUT, { recursive: true, force: true });
  await mkdir(OUT, { recursive: true });
  await uv("build", ROOT, "--python", pythons, "--out-dir", OUT); // the wheel from a clean sdist
  const wheel = (await readdir(OUT)).find((name) => name.endsWith(".whl"))!;
  const id = createHash("sha256");
  const bundle: Bundle = { wheel, id: "", pythons: {} };
  id.update(await readFile(join(OUT, wheel)));

  for (const build of Object.values(BUILDS)) {
    const isPlain = build === BUILDS.pypi;
    const [pin, lock] = [join(WORK, "torch.txt"), join(OUT, `${build}.txt`)];
    await writeFile(pin, isPlain ? `torch===${torch}` : `torch==${torch}+${build}`);
    const links = isPlain || from.env.UV_FIND_LINKS ? [] : ["--find-links", from.torchPage(build)];
    try {
      await uv(
        ...["pip", "compile", join(ROOT, "pyproject.toml"), pin, "--output-file", lock, "--quiet"],
        ...["--universal", "--python-version", oldest, "--no-sources", ...links],
        ...["--generate-hashes", "--no-header", "--no-annotate"],
      );
    } catch (error) {
      if (isPlain) {
        throw error;
      }
      console.warn(`This .vsix cannot install the ${build} build of torch. ${error}`);
      continue;
    }
    // To `==`, a local build such as +cpu is the same release, and a better one.
    const text = (await readFile(lock, "utf8")).replace(/^torch==/m, "torch===");
    await writeFile(lock, text);
    id.update(text);
    // A folder of wheels may hold the other builds for one Python only.
    bundle.pythons[build] = isPlain ? `${pythons},${TORCH_PYTHONS}` : oldest;
  }
  await writeFile(join(OUT, "bundle.json"), JSON.stringify({ ...bundle, id: id.digest("hex") }));
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
