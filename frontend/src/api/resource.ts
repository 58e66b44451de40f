import { signal } from "@preact/signals";

export const MEMORY = "memory";

/** What the bars are switched to. It holds for the page, so that both sides of a comparison agree. */
export const chosenResource = signal(MEMORY);
