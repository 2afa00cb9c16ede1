import * as installerL10n from "@vscode/l10n";
import { commands, type ExtensionContext, l10n, type Uri, window, workspace } from "vscode";
import { type Choice, Installation } from "./install/installation";
import { pickDownload, showMenu } from "./menu";
import { setPath } from "./notices";
import { Server } from "./server";
import { StatusItem } from "./status";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  installerL10n.config({ contents: l10n.bundle ?? {} });
  const log = window.createOutputChannel("CSC", { log: true });
  const status = new StatusItem();
  const installation = new Installation(
    context.asAbsolutePath("dist/server"),
    context.globalStorageUri.fsPath,
  );
  const own = (server = new Server(installation, status, log));

  context.subscriptions.push(
    log,
    status,
    commands.registerCommand("csc.restart", () => own.restart()),
    commands.registerCommand("csc.showLog", () => log.show()),
    commands.registerCommand("csc.setPath", setPath),
    commands.registerCommand("csc.showMenu", () => showMenu(status)),
    commands.registerCommand("csc.pickDownload", pickDownload),
    commands.registerCommand("csc.checkFolder", (folder: Uri) =>
      commands.executeCommand("csc.checkWorkspace", folder.toString()),
    ),
    commands.registerCommand("csc.install", (choice?: Choice) => own.install(choice)),
    commands.registerCommand("csc.reinstall", async () => {
      const choice = installation.installed;
      await installation.forget();
      await own.install(choice);
    }),
    workspace.onDidChangeConfiguration(() => own.restartIfMoved()),
    workspace.onDidGrantWorkspaceTrust(() => own.restartIfMoved()),
  );
  own.activate();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
