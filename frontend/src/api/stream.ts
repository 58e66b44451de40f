import { signal } from "@preact/signals";
import type { SandboxClient } from "./client";
import { API_ROOT } from "./http";
import { MEMORY } from "./resource";
import type { StreamMessage } from "./types";

const BAD_TOKEN = 4403;
const FIRST_RETRY_MS = 300;
const LONGEST_RETRY_MS = 4000;

/** A sandbox's WebSocket. When it drops, it comes back and asks for what it missed. */
export class Stream {
  readonly status = signal<"connecting" | "live" | "offline" | "denied">("connecting");
  private socket?: WebSocket;
  private since?: number;
  private openNodes: string[] = [];
  private retry?: number;
  private delay = FIRST_RETRY_MS;

  constructor(
    private readonly client: SandboxClient,
    private readonly receive: (message: StreamMessage) => void,
    private readonly resource = MEMORY,
  ) {}

  connect() {
    const origin = location.origin.replace(/^http/, "ws");
    const socket = (this.socket = new WebSocket(`${origin}${API_ROOT}sandboxes/${this.client.id}/stream/`));
    socket.onopen = () => this.request({ token: this.client.token, since: this.since });
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as StreamMessage;
      this.since = message.revision;
      this.delay = FIRST_RETRY_MS;
      this.status.value = "live";
      this.receive(message);
    };
    socket.onclose = ({ code }) => {
      this.status.value = code === BAD_TOKEN ? "denied" : "offline";
      if (code === BAD_TOKEN) return;
      this.retry = setTimeout(() => this.connect(), this.delay);
      this.delay = Math.min(this.delay * 2, LONGEST_RETRY_MS);
    };
  }

  showPodsOf(nodes: string[]) {
    this.openNodes = nodes;
    if (this.socket?.readyState === WebSocket.OPEN) this.request();
  }

  private request(greeting = {}) {
    this.socket?.send(JSON.stringify({ ...greeting, open: this.openNodes, resource: this.resource }));
  }

  close() {
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onclose = null;
    this.socket.close();
  }
}
