import { setTimeout } from "node:timers/promises";
import { commands, type Disposable, type ExtensionContext, l10n, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import which from "which";
import { createClient } from "./client";
import { serverCommand } from "./settings";
import { StatusItem } from "./status";

let running: { client: LanguageClient; watch: Disposable } | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("CSC", { log: true });
  const status = new StatusItem();
  let command: string | undefined;
  let restarts = Promise.resolve(); // one at a time, so that no server is left behind

  async function start(name: string): Promise<void> {
    const program = await which(name, { nothrow: true });
    if (program === null) {
      const advice = l10n.t(
        "Cannot find the command “{0}”. Install the server by running “pipx install .” in a clone of csc-lsp, then retry. If it is installed, set csc.path to its full path.",
        name,
      );
      log.error(advice);
      status.failed(advice);
      void offerRemedies(advice);
      return;
    }
    log.info(`${program} --stdio`);
    const client = createClient(program, log);
    running = { client, watch: status.follow(client) };
    // Not awaited: a program that never answers must not block the next restart.
    client.start().catch((error: Error) => log.error(error));
  }

  function restart(): void {
    const name = (command = serverCommand());
    restarts = restarts
      // The client is sending the same change of settings, and shows an error if stopped meanwhile.
      .then(() => running && setTimeout(100))
      .then(deactivate)
      .catch((error: Error) => log.error(error))
      .then(() => start(name));
  }

  function restartIfMoved(): void {
    if (serverCommand() !== command) {
      restart();
    }
  }

  context.subscriptions.push(
    log,
    status,
    commands.registerCommand("csc.restart", restart),
    commands.registerCommand("csc.showLog", () => log.show()),
    workspace.onDidChangeConfiguration(restartIfMoved),
    workspace.onDidGrantWorkspaceTrust(restartIfMoved),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  const stopping = running;
  running = undefined;
  stopping?.watch.dispose();
  await stopping?.client.dispose();
}

async function offerRemedies(advice: string): Promise<void> {
  const retry = l10n.t("Retry");
  const setPath = l10n.t("Set Path");
  const choice = await window.showErrorMessage(advice, retry, setPath);
  if (choice === retry) {
    await commands.executeCommand("csc.restart");
  } else if (choice === setPath) {
    await commands.executeCommand("workbench.action.openSettings", "csc.path");
  }
}
