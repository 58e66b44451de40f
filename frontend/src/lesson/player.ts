import { effect, signal } from "@preact/signals";
import { messageOf } from "../api/http";
import type { Action, Chapter, Place, RunGoal } from "../api/types";
import { panel, podRef, presenting, show } from "../router";
import { runToEnd, sleep } from "../session/controls";
import { attempt, isRefusal } from "../ui/Notices";
import { podKey } from "../ui/Pod";
import { stepsBefore } from "./chapters";
import type { Lesson } from "./lesson";

/** The wait after an action, so that the eye meets one cause at a time. */
const BEAT_MS = 350;
const REFUSALS_KEPT = 50;

/** Here a pod's panel would take the lesson's place. */
const phone = matchMedia("(width < 56rem)");

const claimKey = (id: string) => `kubesandbox:plays:${id}`;

/** Two tabs must not both perform a step. The claim outlives a reload, and names the chapter to play on to. */
export const claimPlaying = (id: string, through = 0) =>
  sessionStorage.setItem(claimKey(id), String(through));

/** Performs a scenario's steps through the same REST calls as any user, a chapter at a time. */
export class LessonPlayer {
  readonly error = signal("");
  readonly isPlaying = signal(false);
  private attached = false;
  private hurried = false;
  private saved: Promise<unknown> = Promise.resolve();

  constructor(private readonly lesson: Lesson) {}

  private get session() {
    return this.lesson.session;
  }

  /** Takes up a chapter that was under way in this tab, and returns the way to let go. */
  attach() {
    this.attached = true;
    const claim = sessionStorage.getItem(claimKey(this.session.client.id));
    if (claim !== null && this.lesson.place.peek().phase === "playing") void this.play(Number(claim));
    return () => (this.attached = false);
  }

  /** What the lesson's one button does now. */
  goOn() {
    const { phase } = this.lesson.place.peek();
    if (this.isPlaying.peek()) this.session.controls.skipToStop();
    else if (phase !== "done") void this.play();
    else if (!this.lesson.isAtLast) this.turnPage();
  }

  async skipToChallenge() {
    this.hurried = true;
    await this.play(this.lesson.chapters.length - 1);
    this.hurried = false;
  }

  async playSolution() {
    const solution = this.lesson.scenario.challenge?.solution ?? [];
    for (const step of solution) {
      if ("run" in step) await runToEnd(this.session.client, step.run as RunGoal);
      else if (!("expect" in step)) await this.session.client.act(step);
      await this.settleIfUntimed(solution);
    }
  }

  private turnPage() {
    const saved = this.moveToNextChapter();
    // A challenge's text speaks of the cluster as its own steps leave it.
    if (this.lesson.challenge) void this.play();
    else void attempt(() => saved).then(() => this.letGo());
  }

  private moveToNextChapter() {
    const chapter = this.lesson.place.peek().chapter + 1;
    return this.update({ chapter, phase: "ready", checks: [], refusals: [] });
  }

  /** Plays this chapter, and any more up to `through`. */
  private async play(through = 0) {
    const { place } = this.lesson;
    claimPlaying(this.session.client.id, through);
    this.error.value = "";
    this.isPlaying.value = true;
    try {
      if (place.peek().phase !== "done") await this.playChapter();
      while (this.attached && place.peek().chapter < through) {
        await this.moveToNextChapter();
        await this.playChapter();
      }
      if (this.attached) sessionStorage.removeItem(claimKey(this.session.client.id));
    } catch (error) {
      this.error.value = messageOf(error);
    }
    this.isPlaying.value = false;
    if (!this.error.peek()) await this.letGo();
  }

  private async playChapter() {
    const { scenario, chapters, chapter, place } = this.lesson;
    const { client, stream, revision } = this.session;
    const { chapter: index, step: first, runUntil } = place.peek();
    await this.update({ phase: "playing" });
    await until(() => stream.status.value === "live");
    if (runUntil === null) await client.setPlayback({ playing: false });
    // A reload may have come between an action and the run that follows it.
    if (first > stepsBefore(chapters, index)) await this.settleIfUntimed();
    const steps = [...scenario.steps, ...(scenario.challenge?.steps ?? [])];
    for (const step of steps.slice(first, stepsBefore(chapters, index + 1))) {
      if (!this.attached) return;
      await this.update({ ...(await this.perform(step, chapter)), step: place.peek().step + 1 });
      if ("run" in step || "expect" in step) continue;
      if (!this.hurried) await sleep(BEAT_MS);
      await this.settleIfUntimed();
    }
    // The stream may trail the answers to REST, and the outcome speaks of what is on the screen.
    const latest = (await client.info()).revision;
    await until(() => revision.value >= latest);
    await this.update({ phase: "done" });
    this.select(chapter);
  }

  private async perform(step: Action, chapter?: Chapter): Promise<Partial<Place>> {
    const { client } = this.session;
    const { checks, results, refusals } = this.lesson.place.peek();
    if ("expect" in step) return { checks: [...checks, await client.judge(step.expect, results)] };
    if ("run" in step) {
      const goal = step.run as RunGoal;
      const isWatched = chapter?.speed && !this.hurried;
      if ("seconds" in goal && isWatched) await this.watch(goal.seconds, chapter);
      else await runToEnd(client, goal);
      return { runUntil: null };
    }
    const refused = (await client.act(step)).filter(isRefusal);
    return { results: refused, refusals: [...refusals, ...refused].slice(0, REFUSALS_KEPT) };
  }

  /** In a scenario with no `run` step, the cluster reacts in full to each action. */
  private async settleIfUntimed(steps = this.lesson.challenge?.steps ?? this.lesson.scenario.steps) {
    if (steps.some((step) => "run" in step)) return;
    await runToEnd(this.session.client, { until: "settled" });
  }

  /** Plays a timed run live. The user may pause it, change its speed or skip to its end. */
  private async watch(seconds: number, chapter: Chapter) {
    const { client, controls, picture } = this.session;
    let end = this.lesson.place.peek().runUntil;
    if (end === null) {
      const { now } = await client.setPlayback({ playing: false });
      end = now + Math.round(seconds * 1000);
      await this.update({ runUntil: end });
      controls.stopAt.value = end;
      controls.play(chapter.speed);
    }
    const stopAt = (controls.stopAt.value = end);
    this.select(chapter);
    await until(() => (picture.value?.now ?? 0) >= stopAt);
    controls.stopAt.value = null;
  }

  /** Opens the panel of the pod that the chapter is about, unless the user is busy with an editor. */
  private select(chapter?: Chapter) {
    const prefix = chapter?.select;
    const pod = prefix && this.session.pods.peek().find((pod) => podKey(pod).startsWith(prefix));
    const hasRoom = !phone.matches && !presenting.peek() && typeof panel.peek() !== "string";
    if (pod && this.attached && hasRoom) show(podRef(pod), { replace: true });
  }

  /** Writes reach the server in order. */
  private update(changes: Partial<Place>) {
    const place = (this.lesson.ownPlace.value = { ...this.lesson.place.peek(), ...changes });
    const save = () => this.session.client.setPlace(place);
    return (this.saved = this.saved.then(save, save));
  }

  /** Once the stream has caught up it leads again, and so brings what other tabs do. */
  private async letGo() {
    const { ownPlace } = this.lesson;
    const own = ownPlace.peek();
    await until(() => {
      const heard = this.session.classroom.value?.place;
      return ownPlace.value !== own || (heard?.chapter === own?.chapter && heard?.phase === own?.phase);
    });
    if (ownPlace.peek() === own) ownPlace.value = null;
  }
}

async function until(holds: () => boolean) {
  let stop = () => {};
  await new Promise<void>((resolve) => {
    stop = effect(() => {
      if (holds()) resolve();
    });
  });
  stop();
}
