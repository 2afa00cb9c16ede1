import { homedir } from "node:os";
import { type LogOutputChannel, Uri } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";
import { chosenSettings } from "./settings";

/** All that the user can edit. The server decides what is prose in each language. */
const DOCUMENTS = [
  { scheme: "file" },
  { scheme: "untitled" },
  { scheme: "vscode-notebook-cell" },
  { language: "scminput" }, // the commit box
];

export function createClient(program: string, log: LogOutputChannel): LanguageClient {
  const client: LanguageClient = new LanguageClient(
    "csc",
    "CSC",
    // Not in the workspace, whose files could otherwise decide what a launcher script runs.
    { command: program, args: ["--stdio"], options: { cwd: homedir() } },
    {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      initializationOptions: () => chosenSettings(),
      synchronize: { configurationSection: "csc" },
      middleware: {
        workspace: {
          configuration: ({ items }) =>
            items.map(({ scopeUri }) => chosenSettings(scopeUri ? Uri.parse(scopeUri) : undefined)),
          didChangeConfiguration: () =>
            client.sendNotification(DidChangeConfigurationNotification.type, {
              settings: { csc: chosenSettings() },
            }),
        },
      },
    },
  );
  return client;
}
