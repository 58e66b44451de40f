import { SandboxClient, server } from "../api/client";
import type { When } from "../api/types";
import { freshProgress } from "../lesson/progress";
import { navigate, sandboxPath } from "../router";
import type { Session } from "../session/session";
import { save } from "../storage";
import { relatives, remember, rootOf } from "./recent";

export interface NodeShape {
  cpus: number;
  gib: number;
  zone?: string;
}

export const READY_MADE: NodeShape = { cpus: 4, gib: 4 };

export function nodeManifest(name: string, { cpus, gib, zone }: NodeShape) {
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels: zone ? { "topology.kubernetes.io/zone": zone } : {} },
    status: { capacity: { cpu: String(cpus), memory: `${gib}Gi` } },
  };
}

async function create(options: Parameters<typeof server.createSandbox>[0]) {
  const sandbox = await server.createSandbox(options);
  remember({ ...sandbox, title: options.title, canEdit: true });
  return sandbox;
}

export async function openEmptyCluster() {
  const { id, token } = await create({ title: "My cluster" });
  navigate(sandboxPath(id, token));
}

export async function openForPasting() {
  const { id, token } = await create({ title: "My manifests" });
  const client = new SandboxClient(id, token);
  await client.act({ apply: ["node1", "node2", "node3"].map((name) => nodeManifest(name, READY_MADE)) });
  await client.run({ until: "settled" });
  navigate(sandboxPath(id, token, "yaml"));
}

/** Plays a scenario's YAML in a fresh sandbox. */
export async function openScenario(source: string, lesson?: string) {
  const scenario = await server.readScenario(source);
  const title = scenario.title || "Scenario";
  const { id, token } = await create({ title, seed: scenario.seed ?? 0, lesson });
  save(`lesson:${id}`, freshProgress(source, scenario));
  navigate(sandboxPath(id, token));
}

export async function openFork({ client }: Session, when: When) {
  const fork = await client.fork(when);
  const title = `Fork ${relatives(client.id).length + 1}`;
  remember({ ...fork, title, root: rootOf(client.id), canEdit: true });
  navigate(sandboxPath(fork.id, fork.token, "history"));
}

export const openLesson = async (slug: string) => openScenario(await server.lessonText(slug), slug);
