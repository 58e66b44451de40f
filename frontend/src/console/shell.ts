import { signal } from "@preact/signals";
import type { SandboxClient } from "../api/client";
import { messageOf } from "../api/http";
import { show } from "../router";
import { stored } from "../storage";

const EXCHANGES_KEPT = 100;
const LINES_KEPT = 200;

/** A line that was entered, and its answer once there is one. */
export interface Exchange {
  id: number;
  line: string;
  output?: string;
  failed?: boolean;
}

function commonStart([first = "", ...rest]: string[]) {
  let start = first;
  while (!rest.every((word) => word.startsWith(start))) start = start.slice(0, -1);
  return start;
}

/** The console without its looks. It outlives the drawer, so closing that loses nothing. */
export class Shell {
  readonly open = signal(false);
  readonly namespace = signal("default");
  readonly exchanges = signal<Exchange[]>([]);
  /** What was entered in this sandbox, oldest first. */
  readonly lines;
  private entered = 0;
  private queue = Promise.resolve();

  constructor(private readonly client: SandboxClient) {
    this.lines = stored<string[]>(`console:${client.id}`, []);
  }

  enter(line: string) {
    // A Secret's values are never kept, and a line that makes one holds them.
    if (line !== this.lines.value.at(-1) && !/\bsecret\b.*--from-literal/.test(line))
      this.lines.value = [...this.lines.value, line].slice(-LINES_KEPT);
    if (line === "clear") {
      this.exchanges.value = [];
      return;
    }
    const id = ++this.entered;
    const namespace = this.namespace.value;
    this.exchanges.value = [...this.exchanges.value, { id, line }].slice(-EXCHANGES_KEPT);
    this.queue = this.queue.then(async () => {
      const answer = await this.send(line, namespace);
      this.exchanges.value = this.exchanges.value.map((old) =>
        old.id === id ? { id, line, ...answer } : old,
      );
    });
  }

  private async send(line: string, namespace: string) {
    try {
      const { output, failed, edit } = await this.client.command(line, namespace);
      if (edit) show("yaml", { about: edit });
      return { output, failed };
    } catch (error) {
      return { output: messageOf(error), failed: true };
    }
  }

  /** The text with its last word made as long as is certain, and the choices that remain. */
  async complete(text: string) {
    const words = await this.client.completions(text, this.namespace.value);
    const last = text.slice(text.lastIndexOf(" ") + 1);
    const certain = commonStart(words);
    const ending = words.length === 1 && !/[/=]$/.test(certain) ? " " : "";
    const completed =
      certain.length < last.length ? text : text.slice(0, text.length - last.length) + certain;
    return { text: completed + ending, choices: words.length > 1 ? words : [] };
  }
}
