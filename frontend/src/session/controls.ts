import { signal, type ReadonlySignal } from "@preact/signals";
import type { SandboxClient } from "../api/client";
import type { Action, ObjectRef, Playback, PodMark, Remedy, RunGoal, RunInfo, When } from "../api/types";
import { deletion, specPatch } from "../forms/actions";
import { stored } from "../storage";
import { attempt, notify, notifyRefusals } from "../ui/Notices";

const POLL_MS = 400;
const NOTHING_AHEAD = {
  title: "Nothing will happen",
  lines: ["The next 24 hours hold no event, unless you change something."],
};

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** The simulated seconds that a change of usage takes; 0 is at once. */
export const usagePace = stored("usage-pace", 0);

/** What the user does to a sandbox. Requests go one at a time, in the order they were asked for. */
export class Controls {
  /** Set by a lesson: playing stops at this simulated time, whoever presses Play. */
  readonly stopAt = signal<number | null>(null);
  /** The latest fix that this page applied, and the revision that it led to. */
  readonly lastFix = signal<{ title: string; revision: number } | null>(null);
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly client: SandboxClient,
    private readonly playback: ReadonlySignal<Playback>,
  ) {}

  private enqueue(work: () => Promise<unknown>) {
    void (this.queue = this.queue.then(() => attempt(work)));
  }

  play(speed = this.playback.value.speed, pauseOnTrouble?: boolean) {
    this.enqueue(async () => {
      const seconds = await this.secondsToStop();
      const playing = seconds !== 0;
      await this.client.setPlayback({ playing, speed, seconds: seconds || undefined, pauseOnTrouble });
    });
  }

  pause(speed?: number, pauseOnTrouble?: boolean) {
    this.enqueue(() => this.client.setPlayback({ playing: false, speed, pauseOnTrouble }));
  }

  togglePlay() {
    if (this.playback.value.playing) this.pause();
    else this.play();
  }

  setSpeed(speed: number) {
    if (this.playback.value.playing) this.play(speed);
    else this.pause(speed);
  }

  setPauseOnTrouble(on: boolean) {
    if (this.playback.value.playing) this.play(undefined, on);
    else this.pause(undefined, on);
  }

  skipToStop() {
    this.enqueue(async () => {
      const seconds = await this.secondsToStop();
      if (seconds) await runToEnd(this.client, { seconds });
    });
  }

  /** Pauses first, since only a paused clock can be read exactly. */
  private async secondsToStop() {
    const stopAt = this.stopAt.value;
    if (stopAt === null) return undefined;
    const { now } = await this.client.setPlayback({ playing: false });
    return Math.max(0, stopAt - now) / 1000;
  }

  step() {
    this.pause();
    this.enqueue(() => runToEnd(this.client, { steps: 1 }));
  }

  nextEvent() {
    this.enqueue(async () => {
      const { now } = await this.client.setPlayback({ playing: false });
      const at = Math.min((await this.client.nextEventAt()) ?? Infinity, this.stopAt.value ?? Infinity);
      if (at === Infinity) notify(NOTHING_AHEAD);
      else await runToEnd(this.client, { seconds: Math.max(0, at - now) / 1000 });
    });
  }

  settle() {
    this.pause();
    this.enqueue(async () => {
      const run = await this.client.startRun({ until: "settled" });
      // Followed outside the queue, so that the user can act during a long run.
      void attempt(() => this.follow(run));
    });
  }

  private async follow(run: RunInfo) {
    while (run.state === "queued" || run.state === "running") {
      await sleep(POLL_MS);
      run = await this.client.followRun(run.id);
    }
    if (run.error) throw new Error(run.error);
    if (run.loops.length) notify({ title: "Settled, but this keeps repeating", lines: run.loops });
  }

  /** Not through the queue, which may be waiting for the very run. */
  stopRuns() {
    void attempt(() => this.client.cancelRuns());
  }

  act(action: Action) {
    this.enqueue(async () => notifyRefusals(await this.client.act(action)));
  }

  applyFix(fix: Remedy, triedOn: number) {
    this.enqueue(async () => {
      const { revision } = await this.client.fix(fix, triedOn);
      this.lastFix.value = { title: fix.title, revision };
    });
    return this.queue;
  }

  undo() {
    this.enqueue(async () => notify({ title: (await this.client.undo()).label, lines: [] }));
  }

  rewind(when: When) {
    this.enqueue(() => this.client.rewind(when));
  }

  remove(ref: ObjectRef) {
    this.act(deletion(ref));
  }

  patchSpec(ref: ObjectRef, spec: object) {
    this.act(specPatch(ref, spec));
  }

  /** Brings a pod's usage to `total` bytes, by changing the container that uses the most. */
  setUsage({ namespace, name }: PodMark, total: number) {
    this.enqueue(async () => {
      const containers = (await this.client.explain({ namespace, name }))?.containers ?? [];
      const [largest, ...rest] = containers.toSorted((a, b) => b.usage - a.usage);
      const memory = Math.max(0, Math.round(total) - rest.reduce((sum, { usage }) => sum + usage, 0));
      const use = { namespace, name, container: largest?.name, memory: String(memory) };
      notifyRefusals(await this.client.act({ use: { ...use, over: `${usagePace.value}s` } }));
    });
    return this.queue;
  }
}

export async function runToEnd(client: SandboxClient, goal: RunGoal) {
  const run = await client.run(goal);
  if (run.error) throw new Error(run.error);
}
