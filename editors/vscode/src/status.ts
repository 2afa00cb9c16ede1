import {
  commands,
  Disposable,
  l10n,
  MarkdownString,
  StatusBarAlignment,
  ThemeColor,
  Uri,
  window,
  workspace,
} from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { commandLinks } from "./notices";

/** The parameters of the server's `csc/status` notification. */
interface ServerStatus {
  state: "idle" | "loading" | "downloading" | "ready" | "paused" | "error";
  model?: string;
  device?: string;
  percent?: number;
  message?: string;
  standsInFor?: string;
}

/** The parameters of `csc/documentStatus`. Its settings are those in force for the document. */
interface DocumentStatus {
  uri: string;
  state: "checked" | "excluded" | "paused" | "failed";
  rulesOff: string[];
  sensitivity: string;
  model: string;
  message?: string;
}

/** The status bar item: how the active document is checked, or why it is not. */
export class StatusItem {
  /** What the tooltip says, a sentence each. */
  summary: string[] = [];
  /** Unset while no server runs. */
  server?: ServerStatus;
  private readonly documents = new Map<string, DocumentStatus>();
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Right);

  constructor() {
    this.item.name = "CSC";
  }

  get document(): DocumentStatus | undefined {
    return this.documents.get(window.activeTextEditor?.document.uri.toString() ?? "");
  }

  /** Show how this client's server is doing, until the result is disposed. */
  follow(client: LanguageClient): Disposable {
    return Disposable.from(
      client.onNotification("csc/status", (status: ServerStatus) => this.report(status)),
      client.onNotification("csc/documentStatus", (status: DocumentStatus) => {
        this.documents.set(Uri.parse(status.uri).toString(), status);
        this.refresh();
      }),
      client.onDidChangeState(({ newState }) => {
        this.report(newState === State.Running ? { state: "idle" } : undefined);
        if (newState === State.Starting) {
          this.busy(l10n.t("Starting"));
        }
      }),
      window.onDidChangeActiveTextEditor(() => this.refresh()),
      workspace.onDidCloseTextDocument(({ uri }) => this.documents.delete(uri.toString())),
      new Disposable(() => this.report(undefined)),
    );
  }

  busy(what: string): void {
    this.show("$(loading~spin) CSC", what);
  }

  missing(): void {
    const text = `$(cloud-download) ${l10n.t("Install CSC")}`;
    this.show(text, l10n.t("Nothing is being checked: the server is not installed."));
    this.item.command = "csc.install";
    this.item.backgroundColor = new ThemeColor("statusBarItem.warningBackground");
  }

  failed(reason?: string): void {
    this.show("$(error) CSC", reason);
    this.item.backgroundColor = new ThemeColor("statusBarItem.errorBackground");
  }

  dispose(): void {
    this.item.dispose();
  }

  private report(status?: ServerStatus): void {
    this.server = status;
    if (!status) {
      this.documents.clear();
    }
    void commands.executeCommand("setContext", "csc.running", status !== undefined);
    this.refresh();
  }

  private refresh(): void {
    if (!this.server) {
      return;
    }
    const { state, model = "", device, percent = 0, message, standsInFor } = this.server;
    const document = this.document;
    if ((document ?? this.server).state === "paused") {
      return this.show(`$(debug-pause) CSC ${l10n.t("paused")}`, l10n.t("Checking is paused."));
    }
    if (document?.state === "excluded") {
      const why = l10n.t("This file is not checked: the settings exclude it.");
      return this.show(`$(circle-slash) CSC ${l10n.t("excluded")}`, why);
    }
    if (document?.state === "failed" || state === "error") {
      return this.failed(document?.message ?? message);
    }
    const name = model.split(/[\\/]/).filter(Boolean).pop(); // a folder's path is too long to show
    const off = document?.rulesOff ?? [];
    const mark = off.length ? ` · $(filter) ${off.length}` : "";
    const notes = [
      standsInFor &&
        l10n.t("{model} stands in for {wanted}, which is not downloaded.", {
          model,
          wanted: standsInFor,
        }),
      message,
      mark && l10n.t("Rules turned off: {rules}", { rules: off.join(", ") }),
    ];
    if (state === "loading") {
      this.show(`$(loading~spin) CSC ${name}`, l10n.t("Loading the model {model}", { model }));
    } else if (state === "downloading") {
      const text = `$(cloud-download) CSC ${name} · ${Math.floor(percent)}%`;
      this.show(text + mark, l10n.t("Downloading the base model"), ...notes);
    } else if (state === "ready") {
      const text = `$(${standsInFor ? "warning" : "check"}) CSC ${name} · ${device}`;
      const what = l10n.t("Checking with the model {model} on {device}.", { model, device });
      this.show(text + mark, what, ...notes);
    } else {
      const what = l10n.t("The model loads when there is Chinese to check.");
      this.show(`$(check) CSC${mark}`, what, ...notes);
    }
  }

  private show(text: string, ...sentences: (string | undefined)[]): void {
    const links = { "csc.restart": l10n.t("Restart Server"), "csc.showLog": l10n.t("Show Log") };
    this.summary = sentences.filter((sentence): sentence is string => Boolean(sentence));
    // appendText escapes: a model's name or a message must not become a link.
    const tooltip = new MarkdownString().appendText(this.summary.join("\n"));
    tooltip.appendMarkdown(`\n\n${commandLinks(links)}`);
    tooltip.isTrusted = { enabledCommands: Object.keys(links) };
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = "csc.showMenu";
    this.item.backgroundColor = undefined;
    this.item.show();
  }
}
