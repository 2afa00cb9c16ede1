import { setTimeout } from "node:timers/promises";
import { type Disposable, l10n, type LogOutputChannel } from "vscode";
import which from "which";
import { Client } from "./client";
import type { Choice, Installation } from "./install/installation";
import { choose, installVisibly, offerInstall } from "./install/prompts";
import { standingNotice } from "./notices";
import { chosenCommand } from "./settings";
import type { StatusItem } from "./status";

/** Runs the server that `csc.path` names, or else the one installed here, or else PATH's. */
export class Server {
  private client?: Client;
  private whileCurrent: Disposable[] = [];
  private chosen?: string;
  private queue = Promise.resolve(); // one change at a time, so that no server is left behind
  private isInstalling = false;

  constructor(
    private readonly installation: Installation,
    private readonly status: StatusItem,
    private readonly log: LogOutputChannel,
  ) {}

  activate(): void {
    if (!chosenCommand() && this.installation.isOutdated) {
      void this.install(this.installation.installed);
    } else {
      void this.restart();
    }
  }

  restart(): Promise<void> {
    return this.afterStopping(() => this.start(offerInstall));
  }

  restartIfMoved(): void {
    if (chosenCommand() !== this.chosen) {
      void this.restart();
    }
  }

  async install(given?: Choice): Promise<void> {
    const choice = given ?? (await choose(this.installation));
    if (choice && !this.isInstalling) {
      this.isInstalling = true;
      await this.afterStopping(async () => {
        this.status.busy(l10n.t("Installing the csc-lsp server"));
        await installVisibly(this.installation, choice, this.log);
        this.isInstalling = false;
        await this.start(() => {}); // after a failed upgrade, the server as it was
      });
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.whileCurrent.splice(0).forEach((thing) => thing.dispose());
    await client?.close();
  }

  private afterStopping(next: () => Promise<void>): Promise<void> {
    this.chosen = chosenCommand();
    return (this.queue = this.queue
      .then(() => this.client && setTimeout(100)) // it is sending the same change of settings
      .then(() => this.stop())
      .then(next)
      .catch((error: Error) => this.log.error(error)));
  }

  private async start(ifMissing: () => void): Promise<void> {
    const chosen = this.chosen;
    if (!chosen && this.installation.installed) {
      const text = l10n.t("The csc-lsp server does not run. The log may say why.");
      return this.run(this.installation.command, text, { "csc.reinstall": l10n.t("Reinstall") });
    }
    const program = await which(chosen ?? "csc-lsp", { nothrow: true });
    const remedy: Record<string, string> = chosen
      ? { "csc.setPath": l10n.t("Set Path") }
      : { "csc.setPath": l10n.t("Set Path"), "csc.install": l10n.t("Install") };
    if (program) {
      const text = l10n.t(
        "“{program}” does not run as the csc-lsp server. Set csc.path to the csc-lsp command, or empty it to use the extension's own.",
        { program },
      );
      this.run([program], text, remedy);
    } else if (chosen) {
      const text = l10n.t(
        "Cannot find “{program}”. Set csc.path to the csc-lsp command, or empty it to use the extension's own.",
        { program: chosen },
      );
      this.fail(text, remedy);
    } else {
      this.status.missing();
      ifMissing();
    }
  }

  private run(command: string[], failure: string, remedy: Record<string, string>): void {
    const client: Client = new Client(command, this.log, () => {
      if (this.client === client) {
        void this.stop();
        this.fail(failure, remedy);
      }
    });
    this.client = client;
    this.whileCurrent.push(this.status.follow(client));
    void client.open(); // a program that never answers must not block the next restart
  }

  private fail(text: string, remedy: Record<string, string>): void {
    this.log.error(text);
    this.status.failed(text);
    const links = { ...remedy, "csc.restart": l10n.t("Retry"), "csc.showLog": l10n.t("Show Log") };
    this.whileCurrent.push(standingNotice(text, links));
  }
}
