import "./questions.css";
import { ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { Applied } from "../advice/Applied";
import type { Question } from "../api/types";
import { PanelHeader } from "../panels/PanelHeader";
import { Asked } from "./Asked";
import { FewestNodes, QuotaPlan, Replicas } from "./Forms";

type Topic = Question["question"];

const TOPICS: Record<Topic, string> = {
  replicas: "How many more replicas fit?",
  "node-loss": "Do we survive losing any one node?",
  "zone-loss": "Do we survive losing any one zone?",
  "drain-each": "Can every node be drained in turn?",
  emptiable: "Which nodes can I empty?",
  "fewest-nodes": "How few nodes are enough?",
  "at-limits": "What if every pod grows to its limit?",
  "quota-plan": "Which quotas would fit?",
};

export function WhatIfPanel() {
  const [chosen, setChosen] = useState<Topic | null>(null);
  return (
    <section class="panel wide" aria-label="What if">
      <PanelHeader title="What if">
        <span class="hint">Each answer is simulated on a copy, so nothing here changes.</span>
      </PanelHeader>
      <Applied />
      <ul class="questions">
        {(Object.keys(TOPICS) as Topic[]).map((topic) => (
          <li key={topic}>
            <button
              aria-expanded={topic === chosen}
              onClick={() => setChosen(topic === chosen ? null : topic)}
            >
              {TOPICS[topic]} <ChevronRight />
            </button>
            {topic === chosen && <Opened topic={topic} />}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Opened({ topic }: { topic: Topic }) {
  if (topic === "replicas") return <Replicas />;
  if (topic === "fewest-nodes") return <FewestNodes />;
  if (topic === "quota-plan") return <QuotaPlan />;
  return <Asked question={{ question: topic }} />;
}
