import { computed, signal } from "@preact/signals";
import type { Chapter, Place, Scenario } from "../api/types";
import type { Session } from "../session/session";
import { stored } from "../storage";
import { chaptersOf } from "./chapters";

/** A sandbox's scenario and how far it has got. The server holds both, so all who watch agree. */
export class Lesson {
  readonly chapters: Chapter[];
  /** Set while this tab's writes are ahead of the stream. */
  readonly ownPlace = signal<Place | null>(null);
  readonly place = computed(() => this.ownPlace.value ?? (this.session.classroom.value?.place as Place));
  /** This browser's choice for each chapter's prediction. */
  readonly guesses;

  constructor(
    readonly session: Session,
    readonly scenario: Scenario,
  ) {
    this.chapters = chaptersOf(scenario);
    this.guesses = stored<Partial<Record<number, number>>>(`guesses:${session.client.id}`, {});
  }

  get chapter(): Chapter | undefined {
    return this.chapters[this.place.value.chapter];
  }

  get isAtLast() {
    return this.place.value.chapter + 1 >= this.chapters.length;
  }

  /** The challenge, once the lesson has come to it. */
  get challenge() {
    return this.isAtLast ? this.scenario.challenge : undefined;
  }

  /** It tells how the chapter went as written, which is not so once a check fails. */
  get outcome() {
    const { phase, checks } = this.place.value;
    return phase === "done" && checks.every(({ holds }) => holds) ? this.chapter?.outcome : undefined;
  }

  guess(choice: number) {
    this.guesses.value = { ...this.guesses.value, [this.place.value.chapter]: choice };
  }
}
