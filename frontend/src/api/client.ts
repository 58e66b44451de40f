import { request } from "./http";
import type * as api from "./types";

type Listed<T> = { results: T[] };

export const server = {
  createSandbox: (options: { title: string; seed?: number; lesson?: string }) =>
    request<api.Access>("POST", "sandboxes/", options),
  lessons: async () => (await request<Listed<api.LessonSummary>>("GET", "lessons/")).results,
  lessonText: async (slug: string) =>
    (await request<{ text: string }>("GET", `lessons/${encodeURIComponent(slug)}/text/`)).text,
  readScenario: (text: string) => request<api.Scenario>("POST", "scenarios/", { text }),
};

export class SandboxClient {
  constructor(
    readonly id: string,
    readonly token: string,
  ) {}

  private call<T>(method: string, path: string, body?: unknown) {
    return request<T>(method, `sandboxes/${this.id}/${path}`, body, this.token);
  }

  private get<T>(path: string, query: Record<string, string>) {
    return this.call<T>("GET", `${path}?${new URLSearchParams(query)}`);
  }

  info() {
    return this.call<api.SandboxInfo>("GET", "");
  }

  async act(action: api.Action) {
    return (await this.call<Listed<api.Result>>("POST", "actions/", action)).results;
  }

  run(goal: api.RunGoal) {
    return this.call<api.RunInfo>("POST", "run/", { ...goal, wait: true });
  }

  startRun(goal: api.RunGoal) {
    return this.call<api.RunInfo>("POST", "run/", goal);
  }

  followRun(id: number) {
    return this.call<api.RunInfo>("GET", `runs/${id}/`);
  }

  cancelRun(id: number) {
    return this.call<api.RunInfo>("DELETE", `runs/${id}/`);
  }

  setPlayback(playback: { playing: boolean; speed?: number; seconds?: number }) {
    return this.call<api.Playback>("PUT", "playback/", playback);
  }

  judge(expect: unknown, results: api.Result[]) {
    return this.call<api.Verdict>("POST", "expect/", { expect, results });
  }

  explain({ namespace, name }: Omit<api.ObjectRef, "kind">) {
    const path = [namespace, name].map(encodeURIComponent).join("/");
    return this.call<api.Explanation>("GET", `pods/${path}/explain/`);
  }

  async events({ kind, namespace, name }: api.ObjectRef) {
    const { results } = await this.get<Listed<api.FeedItem>>("events/", { namespace, name, limit: "100" });
    return results.filter((item) => item.kind === kind);
  }

  async yaml({ kind, namespace, name }: api.ObjectRef) {
    return (await this.get<{ text: string }>("yaml/", { kind, namespace, name })).text;
  }
}
