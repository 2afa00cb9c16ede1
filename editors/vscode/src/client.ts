import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { setTimeout } from "node:timers/promises";
import spawn from "cross-spawn";
import { type LogOutputChannel, Uri } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  State,
} from "vscode-languageclient/node";
import { chosenSettings } from "./settings";

/** All that the user can edit. The server's table of formats decides what is prose in each. */
const DOCUMENTS = [
  { scheme: "file" },
  { scheme: "untitled" },
  { scheme: "vscode-notebook-cell" },
  { language: "scminput" }, // the commit box
];
const ANSWER_MS = 30_000;
const RESTARTS = 4;

/** A client that leaves it to its owner to say, once, that the server does not run. */
export class Client extends LanguageClient {
  private child?: ChildProcess;
  private restartsLeft = 0;

  constructor(
    private readonly command: string[],
    log: LogOutputChannel,
    private readonly onFailure: () => void,
  ) {
    super("csc", "CSC", () => this.launch(), {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      initializationOptions: () => chosenSettings(),
      initializationFailedHandler: () => false,
      synchronize: { configurationSection: "csc" },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (this.restartsLeft-- > 0) {
            return { action: CloseAction.Restart, handled: true };
          }
          onFailure();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        workspace: {
          configuration: ({ items }) =>
            items.map(({ scopeUri }) => chosenSettings(scopeUri ? Uri.parse(scopeUri) : undefined)),
          didChangeConfiguration: () =>
            this.sendNotification(DidChangeConfigurationNotification.type, {
              settings: { csc: chosenSettings() },
            }),
        },
      },
    });
    this.onDidChangeState(({ newState }) => newState === State.StartFailed && onFailure());
  }

  /** Start the program, and see that it answers as csc-lsp does. */
  async open(): Promise<void> {
    await Promise.race([this.start(), setTimeout(ANSWER_MS)]).catch(() => {});
    if (this.initializeResult?.serverInfo?.name === "csc-lsp") {
      this.restartsLeft = RESTARTS;
    } else {
      this.onFailure();
    }
  }

  async close(): Promise<void> {
    this.restartsLeft = 0;
    await this.dispose().catch(() => {}); // it refuses unless the server runs
    this.child?.stdin?.end(); // reaches a server behind a launcher, which a signal may not
    this.child?.kill();
  }

  override error(message: string, data?: unknown, show: boolean | "force" = true): void {
    super.error(message, data, show === true && this.state === State.Running);
  }

  private async launch(): Promise<ChildProcess> {
    const [program, ...args] = [...this.command, "--stdio"];
    this.outputChannel.appendLine([program, ...args].join(" "));
    // cross-spawn, as Node refuses a .cmd or .bat file. Not in the workspace, whose files could
    // otherwise decide what a launcher runs.
    this.child = spawn(program!, args, { cwd: homedir(), windowsHide: true });
    this.child.on("error", (error) => this.error(error.message, undefined, false));
    await once(this.child, "spawn");
    return this.child;
  }
}
