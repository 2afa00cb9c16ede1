import { homedir } from "node:os";
import * as path from "node:path";
import { type Uri, workspace } from "vscode";

const DEFAULT_COMMAND = "csc-lsp";

/** The server's settings that the user has set. Defaults are left to the server. */
export function chosenSettings(scope?: Uri): Record<string, unknown> {
  const section = workspace.getConfiguration("csc", scope);
  const isChosen = (key: string): boolean => {
    const set = section.inspect(key);
    return (set?.workspaceFolderValue ?? set?.workspaceValue ?? set?.globalValue) !== undefined;
  };
  const keys = Object.keys(section).filter((key) => key !== "path" && isChosen(key));
  return Object.fromEntries(keys.map((key) => [key, section.get(key)]));
}

/** The server's command: a name to look up on PATH, or an absolute path. */
export function serverCommand(): string {
  const chosen = workspace.getConfiguration("csc").get<string>("path") || DEFAULT_COMMAND;
  const command = chosen.replace(/^~(?=[\\/])/, homedir);
  if (path.isAbsolute(command) || path.basename(command) === command) {
    return command;
  }
  // A relative path names a program in the workspace, even when it comes from the user's settings.
  const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0] : undefined;
  return folder ? path.resolve(folder.uri.fsPath, command) : DEFAULT_COMMAND;
}
