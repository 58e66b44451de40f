import { effect, signal, type Signal } from "@preact/signals";
import { messageOf } from "../api/http";
import type { Action, Chapter, RunGoal } from "../api/types";
import { panel, podRef, show, shownObject } from "../router";
import { runToEnd, sleep } from "../session/controls";
import type { Session } from "../session/session";
import { load, stored } from "../storage";
import { isRefusal } from "../ui/Notices";
import { podKey } from "../ui/Pod";
import { stepsBefore, type Progress } from "./progress";

/** The wait after an action, so that the eye meets one cause at a time. */
const BEAT_MS = 350;

/** Here a pod's panel would take the lesson's place. */
const phone = matchMedia("(width < 56rem)");

/** Performs a scenario's steps through the same REST calls as any user, a chapter at a time. */
export class LessonPlayer {
  readonly error = signal("");
  private attached = false;

  private constructor(
    private readonly session: Session,
    readonly progress: Signal<Progress>,
  ) {}

  /** The player for this sandbox, if this browser started a scenario in it. */
  static of(session: Session) {
    const key = `lesson:${session.client.id}`;
    const progress = load(key) as Progress | null;
    return progress && session.info.canEdit ? new LessonPlayer(session, stored(key, progress)) : null;
  }

  get source() {
    return this.progress.peek().source;
  }

  /** Takes up a chapter that was under way, and returns the way to let go. */
  attach() {
    this.attached = true;
    if (this.progress.peek().phase === "playing") void this.playChapter();
    return () => (this.attached = false);
  }

  nextChapter() {
    this.update({ chapter: this.progress.peek().chapter + 1, phase: "ready" });
    if (shownObject.peek()) show(null, { replace: true });
  }

  async playChapter() {
    this.error.value = "";
    this.update({ phase: "playing" });
    const { steps, chapters, chapter: index, step: first, runUntil } = this.progress.peek();
    const chapter = chapters[index];
    try {
      await this.until(() => this.session.stream.status.value === "live");
      if (runUntil === null) await this.session.client.setPlayback({ playing: false });
      // A reload may have come between an action and the run that follows it.
      if (first > stepsBefore(chapters, index)) await this.settleIfUntimed();
      for (const step of steps.slice(first, stepsBefore(chapters, index + 1))) {
        if (!this.attached) return;
        await this.perform(step, chapter);
      }
      // The stream may trail the answers to REST, and the outcome speaks of what is on the screen.
      const { revision } = await this.session.client.info();
      await this.until(() => this.session.revision.value >= revision);
      this.update({ phase: "done" });
      this.select(chapter);
    } catch (error) {
      this.error.value = messageOf(error);
    }
  }

  private async perform(step: Action, chapter?: Chapter) {
    const { client } = this.session;
    const progress = this.progress.peek();
    const advance = (changes: Partial<Progress> = {}) => this.update({ ...changes, step: progress.step + 1 });
    const inChapter = <T>(item: T) => ({ ...item, chapter: progress.chapter });

    if ("expect" in step) {
      const verdict = await client.judge(step.expect, progress.results);
      advance({ verdicts: [...progress.verdicts, inChapter(verdict)] });
    } else if ("run" in step) {
      const goal = step.run as RunGoal;
      if ("seconds" in goal && chapter?.speed) await this.watch(goal.seconds, chapter);
      else await runToEnd(client, goal);
      advance({ runUntil: null });
    } else {
      const results = await client.act(step);
      const refusals = results.filter(isRefusal).map(inChapter);
      advance({ results, refusals: [...progress.refusals, ...refusals] });
      await sleep(BEAT_MS);
      await this.settleIfUntimed();
    }
  }

  /** In a scenario with no `run` step, the cluster reacts in full to each action. */
  private async settleIfUntimed() {
    if (this.progress.peek().steps.some((step) => "run" in step)) return;
    await runToEnd(this.session.client, { until: "settled" });
  }

  /** Plays a timed run live. The user may pause it, change its speed or skip to its end. */
  private async watch(seconds: number, chapter: Chapter) {
    const { client, controls, picture } = this.session;
    let end = this.progress.peek().runUntil;
    if (end === null) {
      const { now } = await client.setPlayback({ playing: false });
      end = controls.stopAt.value = now + Math.round(seconds * 1000);
      this.update({ runUntil: end });
      controls.play(chapter.speed);
    }
    const stopAt = (controls.stopAt.value = end);
    this.select(chapter);
    await this.until(() => (picture.value?.now ?? 0) >= stopAt);
    controls.stopAt.value = null;
  }

  /** Opens the panel of the pod that the chapter is about, unless the user is busy with an editor. */
  private select(chapter?: Chapter) {
    const prefix = chapter?.select;
    const pod = prefix && this.session.pods.peek().find((pod) => podKey(pod).startsWith(prefix));
    if (pod && this.attached && !phone.matches && typeof panel.peek() !== "string")
      show(podRef(pod), { replace: true });
  }

  private async until(holds: () => boolean) {
    let stop = () => {};
    await new Promise<void>((resolve) => {
      stop = effect(() => {
        if (holds()) resolve();
      });
    });
    stop();
  }

  private update(changes: Partial<Progress>) {
    this.progress.value = { ...this.progress.peek(), ...changes };
  }
}
