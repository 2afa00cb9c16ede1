import { commands, Disposable, ProgressLocation, window } from "vscode";

/** Keep a path or a program's words from becoming a link that runs a command. */
export const plain = (text: string): string => text.replaceAll("](", "] (");

export const setPath = () => commands.executeCommand("workbench.action.openSettings", "@id:csc.path");

/** Show a message, and do what the pressed button stands for. */
export async function ask(
  show: (text: string, ...titles: string[]) => Thenable<string | undefined>,
  text: string,
  buttons: Record<string, () => unknown>,
): Promise<void> {
  const pressed = await show(text, ...Object.keys(buttons));
  await buttons[pressed ?? ""]?.();
}

/** Markdown links, from the title of each command. */
export function commandLinks(titles: Record<string, string>): string {
  return Object.entries(titles)
    .map(([command, title]) => `[${title}](command:${command})`)
    .join(" · ");
}

/** A notice that goes when disposed. VS Code lets an extension take back only a progress bar. */
export function standingNotice(text: string, links: Record<string, string>): Disposable {
  let close = (): void => {};
  const closed = new Promise<void>((resolve) => (close = resolve));
  const title = `${plain(text)} ${commandLinks(links)}`;
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  void window.withProgress(options, (progress) => {
    progress.report({ increment: 100 }); // stills the bar
    return closed;
  });
  return new Disposable(close);
}
