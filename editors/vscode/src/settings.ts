import { homedir } from "node:os";
import * as path from "node:path";
import { ConfigurationTarget, type Uri, workspace } from "vscode";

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

/** Change a setting where it is set now, so that the change takes effect; else for the user. */
export function change(key: string, value: unknown, scope?: Uri): Thenable<void> {
  const section = workspace.getConfiguration("csc", scope);
  const set = section.inspect(key);
  if (set?.workspaceFolderValue !== undefined) {
    return section.update(key, value, ConfigurationTarget.WorkspaceFolder);
  }
  return section.update(key, value, set?.workspaceValue === undefined);
}

/** What `csc.path` names, if anything: a name to look up on PATH, or an absolute path. */
export function chosenCommand(): string | undefined {
  const chosen = workspace.getConfiguration("csc").get<string>("path") ?? "";
  // Windows' "Copy as path" adds the quotes.
  const command = chosen.trim().replace(/^"(.*)"$/, "$1").replace(/^~(?=[\\/])/, homedir);
  if (path.isAbsolute(command) || path.basename(command) === command) {
    return command || undefined;
  }
  // A relative path names a program in the workspace, even when it comes from the user's settings.
  const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0] : undefined;
  return folder && path.resolve(folder.uri.fsPath, command);
}
