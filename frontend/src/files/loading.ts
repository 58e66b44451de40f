import { signal } from "@preact/signals";
import type { SandboxClient } from "../api/client";
import { messageOf } from "../api/http";
import type { Loaded, LoadOptions } from "../api/types";
import type { Picked } from "./picking";

const SCENARIO_KIND = /(^|[{,]\s*)["']?kind["']?\s*:\s*["']?Scenario\b/m;

export const isScenario = (text: string) => text.includes("kubesandbox/v1") && SCENARIO_KIND.test(text);

/** The text of the one file, if it is a scenario, which gets a sandbox of its own. */
export async function scenarioIn([first, ...others]: Picked[]) {
  if (!first || others.length || !isScenario(await first.file.slice(0, 4096).text())) return null;
  return first.file.text();
}

interface Load {
  sandbox: string;
  files: Picked[];
  options: LoadOptions;
  loaded?: Loaded;
  error?: string;
}

/** The latest files that were loaded. It outlives a page, since a drop on the start page opens another. */
export const latestLoad = signal<Load | null>(null);

export async function loadFiles(client: SandboxClient, files: Picked[], options: LoadOptions) {
  const load = (latestLoad.value = { sandbox: client.id, files, options });
  const body = new FormData();
  for (const { file, path } of files) body.append(path || "file", file);
  try {
    if (!files.length) throw new Error("There is no YAML, JSON or CSV file in it.");
    latestLoad.value = { ...load, loaded: await client.load(body, options) };
  } catch (error) {
    latestLoad.value = { ...load, error: messageOf(error) };
  }
}

export function loadText(client: SandboxClient, text: string, options: LoadOptions) {
  const body = new FormData();
  body.append("text", new Blob([text]));
  return client.load(body, options);
}
