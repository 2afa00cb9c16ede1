import { Disposable, l10n, MarkdownString, StatusBarAlignment, ThemeColor, window } from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";

/** The parameters of the server's `csc/status` notification. */
interface ServerStatus {
  state: "loading" | "downloading" | "ready" | "error";
  model: string;
  device: string;
  percent?: number;
  message?: string;
}

/** The status bar item: the model, its device, a download, or why nothing is checked. */
export class StatusItem {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Right);

  constructor() {
    this.item.name = "CSC";
    this.item.command = "csc.showLog";
  }

  /** Show how this client's server is doing, until the result is disposed. */
  follow(client: LanguageClient): Disposable {
    return Disposable.from(
      client.onNotification("csc/status", (status: ServerStatus) => this.report(status)),
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Starting) {
          this.show("$(loading~spin) CSC", l10n.t("Starting"));
        } else if (newState === State.Running) {
          this.show("$(check) CSC", l10n.t("The model loads when there is Chinese to check."));
        } else {
          this.failed();
        }
      }),
    );
  }

  failed(reason = l10n.t("Nothing is being checked: the server has stopped.")): void {
    this.show("$(error) CSC", reason);
    this.item.backgroundColor = new ThemeColor("statusBarItem.errorBackground");
  }

  dispose(): void {
    this.item.dispose();
  }

  private report({ state, model, device, percent, message }: ServerStatus): void {
    const name = model.split(/[\\/]/).filter(Boolean).pop(); // a folder's path is too long to show
    switch (state) {
      case "loading":
        return this.show(`$(loading~spin) CSC ${name}`, l10n.t("Loading the model {0}", model));
      case "downloading":
        return this.show(
          `$(cloud-download) CSC ${name} · ${Math.floor(percent ?? 0)}%`,
          l10n.t("Downloading the model"),
          message,
        );
      case "ready":
        return this.show(
          `$(check) CSC ${name} · ${device}`,
          l10n.t("Checking with the model {0} on {1}", model, device),
          message,
        );
      case "error":
        return this.failed(message);
    }
  }

  private show(text: string, summary: string, detail?: string): void {
    const links = {
      "csc.restart": l10n.t("Restart Server"),
      "csc.showLog": l10n.t("Show Log"),
    };
    // appendText escapes: a model's name or a message must not become a link.
    const tooltip = new MarkdownString().appendText(detail ? `${summary}\n${detail}` : summary);
    const row = Object.entries(links).map(([command, title]) => `[${title}](command:${command})`);
    tooltip.appendMarkdown(`\n\n${row.join(" · ")}`);
    tooltip.isTrusted = { enabledCommands: Object.keys(links) };
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = undefined;
    this.item.show();
  }
}
