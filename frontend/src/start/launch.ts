import { SandboxClient, server } from "../api/client";
import type { LoadOptions, When } from "../api/types";
import { loadFiles, scenarioIn } from "../files/loading";
import type { Picked } from "../files/picking";
import { studentKey } from "../classroom/student";
import { claimPlaying } from "../lesson/player";
import { navigate, sandboxPath, show, type Panel } from "../router";
import type { Session } from "../session/session";
import { save } from "../storage";
import { relatives, remember, rootOf } from "./recent";

export const READY_MADE = { cpus: 4, gib: 4 };

async function create(options: Parameters<typeof server.createSandbox>[0]) {
  const sandbox = await server.createSandbox(options);
  remember({ ...sandbox, title: options.title, canEdit: true });
  return sandbox;
}

export async function openEmptyCluster(shown: Panel = null) {
  const { id, token } = await create({ title: "My cluster" });
  navigate(sandboxPath(id, token, shown));
  return new SandboxClient(id, token);
}

/** Loads files into this sandbox, or into a new one. */
export async function openFiles(files: Picked[], client?: SandboxClient, options: LoadOptions = {}) {
  const scenario = await scenarioIn(files);
  if (scenario) return openScenario(scenario);
  if (client) show("import");
  await loadFiles(client ?? (await openEmptyCluster("import")), files, { ...options, defaultNodes: true });
}

export async function openForPasting() {
  const { id, token } = await create({ title: "My manifests" });
  const client = new SandboxClient(id, token);
  await client.act({
    apply: (await client.draftNodes(`3x${READY_MADE.cpus}cpu,${READY_MADE.gib}Gi`)).results,
  });
  await client.run({ until: "settled" });
  navigate(sandboxPath(id, token, "yaml"));
}

/** Makes a sandbox that will play a scenario's YAML as far as the chapter `through`, and returns its path. */
export async function startScenario(source: string, lesson?: string, through = 0) {
  const scenario = await server.readScenario(source);
  const title = scenario.title || "Scenario";
  const { id, token } = await create({ title, seed: scenario.seed ?? 0, lesson });
  await new SandboxClient(id, token).setLesson(source);
  save(`source:${id}`, source);
  claimPlaying(id, through);
  return sandboxPath(id, token);
}

export const openScenario = async (...start: Parameters<typeof startScenario>) =>
  navigate(await startScenario(...start));

/** A student's copy of the present, with the lesson where it stands. */
export async function openOwnCopy({ client, info }: Session) {
  const copy = await client.fork({}, studentKey());
  remember({ ...copy, title: info.title, root: rootOf(client.id), canEdit: true });
  claimPlaying(copy.id);
  navigate(sandboxPath(copy.id, copy.token));
}

export async function openFork({ client }: Session, when: When) {
  const fork = await client.fork(when);
  const title = `Fork ${relatives(client.id).length + 1}`;
  remember({ ...fork, title, root: rootOf(client.id), canEdit: true });
  navigate(sandboxPath(fork.id, fork.token, "history"));
}

export const openLesson = async (slug: string, through?: number) =>
  openScenario(await server.lessonText(slug), slug, through);

export const openEviction = () => openLesson("who-gets-evicted", 1);
