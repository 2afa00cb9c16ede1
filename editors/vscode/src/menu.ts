// The status item's menu.
import { commands, l10n, type QuickPickItem, window, workspace } from "vscode";
import { change } from "./settings";
import type { StatusItem } from "./status";

type Entry = QuickPickItem & { run(): unknown };

async function pick(title: string, entries: Entry[]): Promise<void> {
  await (await window.showQuickPick(entries, { title }))?.run();
}

function command(icon: string, title: string, name: string, ...args: unknown[]): Entry {
  return { label: `$(${icon}) ${title}`, run: () => commands.executeCommand(name, ...args) };
}

export function showMenu(status: StatusItem): Promise<void> {
  const scope = window.activeTextEditor?.document.uri;
  const settings = workspace.getConfiguration("csc", scope);
  const paused = settings.get<boolean>("paused");

  function setting(key: "sensitivity" | "model", title: string, values: object, ...more: Entry[]) {
    const inForce = status.document?.[key] ?? settings.get<string>(key);
    const overruled = Object.hasOwn(values, settings.get<string>(key)!) && inForce !== settings.get(key);
    const entries = Object.entries(values).map(([value, description]) => ({
      label: `$(${value === inForce ? "check" : "blank"}) ${value}`,
      description,
      run: () => change(key, value, scope),
    }));
    const note = l10n.t("The project's settings file sets this, and takes precedence.");
    return {
      label: `$(settings) ${title}`,
      description: inForce,
      detail: overruled ? note : undefined,
      run: () => pick(overruled ? note : title, [...entries, ...more]),
    };
  }

  const whileRunning: Entry[] = [
    {
      label: paused ? `$(play) ${l10n.t("Resume")}` : `$(debug-pause) ${l10n.t("Pause")}`,
      run: () => change("paused", !paused, scope),
    },
    ...(paused ? [] : [command("search", l10n.t("Check Workspace"), "csc.checkWorkspace")]),
    setting("sensitivity", l10n.t("Sensitivity"), {
      low: l10n.t("Fewest false alarms; misses more typos"),
      normal: l10n.t("For everyday writing"),
      high: l10n.t("For proofreading: finds more, with more false alarms"),
    }),
    setting(
      "model",
      l10n.t("Model"),
      {
        auto: l10n.t("base once it has downloaded, and small until then"),
        small: l10n.t("Built in, and the fastest"),
        base: l10n.t("More accurate; needs a download"),
      },
      { label: `$(folder) ${l10n.t("A model folder…")}`, run: pickFolder },
    ),
  ];
  if (status.server?.standsInFor && status.server.state !== "downloading") {
    whileRunning.push(command("cloud-download", l10n.t("Download the Model"), "csc.pickDownload"));
  }

  async function pickFolder(): Promise<void> {
    const picked = await window.showOpenDialog({ canSelectFiles: false, canSelectFolders: true });
    await (picked && change("model", picked[0]!.fsPath, scope));
  }

  return pick(status.summary.join(" "), [
    ...(status.server ? whileRunning : [command("gear", l10n.t("Set Path"), "csc.setPath")]),
    command("output", l10n.t("Show Log"), "csc.showLog"),
    command("debug-restart", l10n.t("Restart Server"), "csc.restart"),
  ]);
}

/** Ask where from, and have the server download the `base` model. */
export function pickDownload(): Promise<void> {
  const description = l10n.t("works in mainland China");
  const from = (title: string, source: string) =>
    command("cloud-download", title, "csc.downloadModel", source);
  return pick(l10n.t("Where should the model come from?"), [
    from("Hugging Face", "hub"),
    { ...from("ModelScope", "modelscope"), description },
    { ...from("HF-Mirror", "mirror"), description },
  ]);
}
