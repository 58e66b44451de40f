import { request, send } from "./http";
import { chosenResource } from "./resource";
import type * as api from "./types";

type Listed<T> = { results: T[] };
type Query = Record<string, string | number | boolean | null>;

const withQuery = (path: string, query: Query) =>
  `${path}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;

export const server = {
  createSandbox: (options: { title: string; seed?: number; lesson?: string }) =>
    request<api.Access>("POST", "sandboxes/", options),
  lessons: async () => (await request<Listed<api.LessonSummary>>("GET", "lessons/")).results,
  lessonText: async (slug: string) =>
    (await request<{ text: string }>("GET", `lessons/${encodeURIComponent(slug)}/text/`)).text,
  readScenario: (text: string) => request<api.Scenario>("POST", "scenarios/", { text }),
  vocabulary: () => request<api.Vocabulary>("GET", "vocabulary/"),
  toYaml: async (value: object) => (await request<{ text: string }>("POST", "yaml/", value)).text,
};

export class SandboxClient {
  constructor(
    readonly id: string,
    readonly token: string,
  ) {}

  private send(method: string, path: string, body?: unknown) {
    return send(method, `sandboxes/${this.id}/${path}`, body, this.token);
  }

  private async call<T>(method: string, path: string, body?: unknown) {
    return (await (await this.send(method, path, body)).json()) as T;
  }

  private get<T>(path: string, query: Query) {
    return this.call<T>("GET", withQuery(path, query));
  }

  info() {
    return this.call<api.SandboxInfo>("GET", "");
  }

  async act(action: api.Action) {
    return (await this.call<Listed<api.Result>>("POST", "actions/", action)).results;
  }

  load(files: FormData, options: api.LoadOptions) {
    return this.call<api.Loaded>("POST", withQuery("files/", options), files);
  }

  async exported(of: "scenario" | "manifests") {
    return (await this.send("GET", `export/?of=${of}`)).blob();
  }

  draftNodes(spec: string) {
    return this.get<api.NewNodes>("nodes/", { spec });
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

  cancelRuns() {
    return this.call<api.Playback>("DELETE", "run/");
  }

  setPlayback(playback: { playing: boolean; speed?: number; seconds?: number; pauseOnTrouble?: boolean }) {
    return this.call<api.Playback>("PUT", "playback/", playback);
  }

  judge(expect: unknown, results: api.Result[]) {
    return this.call<api.Verdict>("POST", "expect/", { expect, results });
  }

  /** Null once the pod is gone, which may happen at any moment and is no error. */
  async explain({ namespace, name }: Omit<api.ObjectRef, "kind">) {
    const path = [namespace, name].map(encodeURIComponent).join("/");
    const answer = await this.send("GET", `pods/${path}/explain/?optional=true`);
    return answer.status === 204 ? null : ((await answer.json()) as api.Explanation);
  }

  async events({ kind, namespace, name }: api.ObjectRef) {
    const { results } = await this.get<Listed<api.FeedItem>>("events/", { namespace, name, limit: 100 });
    return results.filter((item) => item.kind === kind);
  }

  async objects(kind: string) {
    return (await this.get<Listed<unknown>>("objects/", { kind })).results;
  }

  advise(about: api.ObjectRef | null) {
    return this.call<api.Inquiry>("POST", "advice/", { about });
  }

  ask(question: api.Question) {
    return this.call<api.Inquiry>("POST", "ask/", question);
  }

  followInquiry(id: number) {
    return this.call<api.Inquiry>("GET", `inquiries/${id}/`);
  }

  cancelInquiry(id: number) {
    return this.call<api.Inquiry>("DELETE", `inquiries/${id}/`);
  }

  preview({ actions }: api.Fix) {
    return this.call<api.Preview>("POST", "preview/", { actions, resource: chosenResource.peek() });
  }

  /** Refused if anyone has acted since `revision`, on which the fix was tried. */
  fix({ actions, title }: api.Remedy, revision: number) {
    return this.call<api.StepTaken>("POST", "fix/", { actions, title, revision });
  }

  history(limit: number) {
    return this.get<api.History>("history/", { limit });
  }

  /** In the resource that the bars are switched to. */
  picture(when: api.When = {}) {
    return this.get<api.Picture>("picture/", { ...when, resource: chosenResource.peek() });
  }

  undo() {
    return this.call<api.StepTaken>("POST", "undo/");
  }

  rewind(when: api.When) {
    return this.call<api.StepTaken>("POST", "rewind/", when);
  }

  fork(when: api.When, student?: string) {
    return this.call<api.Access>("POST", "fork/", { ...when, student });
  }

  timeline() {
    return this.call<api.Timeline>("GET", "timeline/");
  }

  async nextEventAt() {
    return (await this.call<{ at: number | null }>("GET", "timeline/next/")).at;
  }

  story(subject: api.ObjectRef) {
    return this.get<api.Story>("story/", { ...subject });
  }

  async storyEvents(subject: api.ObjectRef) {
    return (await this.get<Listed<api.FeedItem>>("story/events/", { ...subject })).results;
  }

  async usage(subject: api.ObjectRef) {
    return (await this.get<Listed<api.Sample>>("usage/", { ...subject })).results;
  }

  spell(actions: api.Action[]) {
    return this.call<api.Spelled>("POST", "spell/", { actions });
  }

  async check(text: string) {
    return (await this.call<Listed<api.Fault>>("POST", "check/", { text })).results;
  }

  async lesson() {
    return (await this.call<{ scenario: api.Scenario }>("GET", "lesson/")).scenario;
  }

  setLesson(text: string) {
    return this.call("PUT", "lesson/", { text });
  }

  setPlace(place: api.Place) {
    return this.call("PUT", "lesson/place/", place);
  }

  draftLesson() {
    return this.call<api.Draft>("GET", "lesson/draft/");
  }

  judgeChallenge() {
    return this.call<api.Judgement>("POST", "challenge/");
  }

  attend(seat: { student: string; name: string; vote?: number }) {
    return this.call<api.Classroom>("POST", "students/", seat);
  }

  async tokens() {
    return (await this.call<Listed<api.TokenInfo>>("GET", "tokens/")).results;
  }

  async mint(options: { canEdit: boolean }) {
    return (await this.call<{ token: string }>("POST", "tokens/", options)).token;
  }

  revoke(prefix: string) {
    return this.send("DELETE", `tokens/${prefix}/`);
  }

  delete() {
    return this.send("DELETE", "");
  }

  compare(left: api.Side, right: api.Side) {
    return this.call<api.Answer>("POST", "compare/", { left, right });
  }

  kubeconfig() {
    return this.call<object>("GET", "kubeconfig/");
  }

  command(line: string, namespace: string) {
    return this.call<api.ConsoleReply>("POST", "console/", { line, namespace });
  }

  async completions(line: string, namespace: string) {
    return (await this.call<{ words: string[] }>("POST", "console/completions/", { line, namespace })).words;
  }

  async yaml({ kind, namespace, name }: api.ObjectRef) {
    return (await this.get<{ text: string }>("yaml/", { kind, namespace, name })).text;
  }
}
