import type { Action, Draft } from "../api/types";
import { watchableSpeed } from "./chapters";

/** What a teacher has written about one part of a sandbox's history. */
export interface Note {
  role: "chapter" | "continues" | "solution";
  title: string;
  text: string;
  outcome: string;
  question: string;
  /** One on each line, with a star before the right one. */
  choices: string;
}

export interface Notes {
  title: string;
  parts: Partial<Record<number, Partial<Note>>>;
  challenge: string;
  hints: string;
  /** The texts of the goals that were not wanted. */
  dropped: string[];
}

export const NO_NOTES: Notes = { title: "", parts: {}, challenge: "", hints: "", dropped: [] };

export function noteOn(notes: Notes, index: number): Note {
  const blank = { title: "", text: "", outcome: "", question: "", choices: "" };
  return { role: index ? "continues" : "chapter", ...blank, ...notes.parts[index] };
}

/** The parts from here on are the challenge's solution. */
export function solutionStart({ parts }: Draft, notes: Notes) {
  const start = parts.findIndex((_, index) => noteOn(notes, index).role === "solution");
  return start < 0 ? parts.length : start;
}

const lines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

function predictionOf({ question, choices }: Note) {
  if (!question.trim()) return undefined;
  const written = lines(choices);
  const answer = written.findIndex((choice) => choice.startsWith("*")) + 1;
  if (!answer || written.length < 2)
    throw new Error(`"${question}" needs two or more choices, and a * before the right one.`);
  return { question, choices: written.map((choice) => choice.replace(/^\*\s*/, "")), answer };
}

export function scenarioFrom(draft: Draft, notes: Notes) {
  const end = solutionStart(draft, notes);
  const told: { note: Note; steps: Action[] }[] = [];
  draft.parts.slice(0, end).forEach((steps, index) => {
    const note = noteOn(notes, index);
    if (note.role === "chapter") told.push({ note, steps: [] });
    told.at(-1)?.steps.push(...steps);
  });
  const challenge = {
    text: notes.challenge.trim() || "Meet these goals.",
    goals: draft.goals.filter(({ text }) => !notes.dropped.includes(text as string)),
    hints: lines(notes.hints),
    solution: draft.parts.slice(end).flat(),
  };
  return {
    apiVersion: "kubesandbox/v1",
    kind: "Scenario",
    title: notes.title.trim() || "My lesson",
    seed: draft.seed,
    chapters: told.map(({ note, steps }, index) => ({
      title: note.title.trim() || `Chapter ${index + 1}`,
      steps: steps.length,
      speed: index ? watchableSpeed(steps) : undefined,
      text: note.text,
      predict: predictionOf(note),
      outcome: note.outcome || undefined,
    })),
    steps: told.flatMap(({ steps }) => steps),
    challenge: end < draft.parts.length ? challenge : undefined,
  };
}
