// What the user sees of an install: the offer, the options, the progress and a failure.
import { commands, l10n, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { ask, plain, setPath } from "../notices";
import type { Choice, Installation } from "./installation";
import { MIRRORS } from "./sources";

const install = (choice?: Choice) => commands.executeCommand("csc.install", choice);

export function offerInstall(): void {
  const offer = l10n.t(
    "To check your text, csc-lsp needs to install its server, a download of about 300 MB. Your text stays on this machine.",
  );
  void ask(window.showInformationMessage, offer, {
    [l10n.t("Install")]: () => install({}),
    [l10n.t("Install from a Mirror in China")]: () => install({ index: MIRRORS.tsinghua }),
    [l10n.t("Options")]: install,
  });
}

/** Ask for the index and the build of torch. Undefined if the user backs out. */
export async function choose(installation: Installation): Promise<Choice | undefined> {
  const other = { label: l10n.t("Another index…") };
  const own = { label: l10n.t("Use a csc-lsp that is already installed"), description: "csc.path" };
  const source = await window.showQuickPick<{ label: string; description?: string; index?: string }>(
    [
      { label: "PyPI", description: l10n.t("or the index that pip or uv is set up to use") },
      ...[
        { label: l10n.t("Tsinghua University"), index: MIRRORS.tsinghua },
        { label: l10n.t("Alibaba Cloud"), index: MIRRORS.aliyun },
        { label: l10n.t("University of Science and Technology of China"), index: MIRRORS.ustc },
      ].map((mirror) => ({ ...mirror, description: l10n.t("a mirror in mainland China") })),
      other,
      own,
    ],
    { title: l10n.t("Where should the server's packages come from?"), ignoreFocusOut: true },
  );
  if (source === own) {
    return void setPath();
  }
  const index = source === other ? await askForIndex() : source?.index;
  if (!source || (source === other && !index)) {
    return undefined;
  }
  if (process.platform === "darwin" || !installation.has(true)) {
    return { index }; // a Mac has one build, which uses its GPU
  }
  const build = await window.showQuickPick(
    [
      { label: "CPU", description: l10n.t("about 300 MB, and fast enough for writing") },
      { label: l10n.t("An NVIDIA GPU"), description: l10n.t("about 3 GB"), gpu: true },
    ],
    { title: l10n.t("What should the model run on?"), ignoreFocusOut: true },
  );
  return build && { index, gpu: build.gpu };
}

function askForIndex(): Thenable<string | undefined> {
  const prompt = l10n.t("The address of a package index, such as https://example.org/simple");
  return window.showInputBox({
    prompt,
    ignoreFocusOut: true,
    validateInput: (text) => (/^https?:\/\/\S+$/.test(text) && URL.canParse(text) ? null : prompt),
  });
}

/** Install with a progress bar that can cancel it. Returns false if it was cancelled or failed. */
export async function installVisibly(
  installation: Installation,
  choice: Choice,
  log: LogOutputChannel,
): Promise<boolean> {
  const title = l10n.t("Installing the csc-lsp server");
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(options, async (progress, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    const downloads = new Map<string, string>(); // under way, each with its size
    function say(line: string): void {
      log.info(line);
      const [, verb, name, size] = /^\s*Download(ing|ed) ([\w.-]+)(.*)/.exec(line) ?? [];
      if (name) {
        void (verb === "ing" ? downloads.set(name, name + size) : downloads.delete(name));
      }
      const files = [...downloads.values()].join(", ");
      progress.report({ message: files ? l10n.t("Downloading {files}", { files }) : "…" });
    }
    try {
      await installation.install(choice, { signal: stop.signal, say });
      return true;
    } catch (error) {
      if (!stop.signal.aborted) {
        log.error(error as Error);
        const cause = plain((error as Error).message).slice(0, 400);
        const text = l10n.t("The csc-lsp server could not be installed. {cause}", { cause });
        void ask(window.showErrorMessage, text, {
          [l10n.t("Retry")]: () => install(choice),
          [l10n.t("Choose a Mirror")]: install,
          [l10n.t("Show Log")]: () => log.show(),
        });
      }
      return false;
    }
  });
}
