import type { components, operations } from "./schema";

type Schemas = components["schemas"];

export type Picture = Schemas["Picture"];
export type NodeRow = Schemas["NodeRow"];
export type Fleet = Schemas["Fleet"];
export type Zone = Schemas["Zone"];
export type Gauge = Schemas["Gauge"];
export type PodMark = Schemas["PodMark"];
export type QuotaMeter = Schemas["QuotaMeter"];
export type QuotaItem = Schemas["QuotaItem"];
export type WorkloadRow = Schemas["WorkloadRow"];
export type FeedItem = Schemas["FeedItem"];
export type Explanation = Schemas["Explanation"];
export type Result = Schemas["Result"];
export type Curve = PodMark["usage"];
export type Playback = Schemas["Playback"];
export type SandboxInfo = Schemas["SandboxInfo"];
export type Access = Schemas["Access"];
export type TokenInfo = Schemas["TokenInfo"];
export type LessonSummary = Schemas["LessonSummary"];
export type Verdict = Schemas["Verdict"];
export type RunInfo = Schemas["RunInfo"];
export type StreamMessage = Schemas["StreamMessage"];
export type Failure = Schemas["Failure"];
export type Inquiry = Schemas["InquiryInfo"];
export type Problem = Schemas["Problem"];
export type Fix = Schemas["Fix"];
/** All that it takes to apply one. */
export type Remedy = Pick<Fix, "title" | "actions">;
export type Table = Schemas["Table"];
export type Answer = Schemas["Answer"];
export type Preview = Schemas["Preview"];
export type History = Schemas["History"];
export type Moment = Schemas["Moment"];
export type StepTaken = Schemas["StepTaken"];
export type When = Schemas["When"];
export type Side = Schemas["Side"];
export type ConsoleReply = Schemas["ConsoleReply"];
export type Loaded = Schemas["Loaded"];
export type LoadOptions = NonNullable<operations["loadFiles"]["parameters"]["query"]>;
export type ImportReport = Schemas["ImportReport"];
export type Remark = Schemas["Remark"];
export type NewNodes = Schemas["NewNodes"];
export type Place = Required<Schemas["Place"]>;
export type Classroom = Schemas["Classroom"];
export type Judgement = Schemas["Judgement"];
export type Draft = Schemas["Draft"];
export type Timeline = Schemas["Timeline"];
export type Story = Schemas["Story"];
export type Sample = Schemas["Sample"];
export type Spelled = Schemas["Spelled"];
export type Fault = Schemas["Fault"];
export type Vocabulary = Schemas["Vocabulary"];
export type Question = NonNullable<operations["ask"]["requestBody"]>["content"]["application/json"];

/** A mapping with one key, the verb, exactly as in a scenario file. */
export type Action = Record<string, unknown>;
export type RunGoal = { seconds: number } | { steps: number } | { until: "settled" };

export interface ObjectRef {
  kind: string;
  namespace: string;
  name: string;
}

export interface Chapter {
  title: string;
  text: string;
  steps: number;
  outcome?: string;
  speed?: number;
  select?: string;
  predict?: Prediction;
}

export interface Prediction {
  question: string;
  choices: string[];
  /** Counted from 1. */
  answer: number;
}

export interface Challenge {
  text: string;
  steps?: Action[];
  goals: { text: string }[];
  hints?: string[];
  solution?: Action[];
}

export interface Scenario {
  title?: string;
  seed?: number;
  steps: Action[];
  chapters?: Chapter[];
  challenge?: Challenge;
}
