import { batch, computed, signal } from "@preact/signals";
import type { ObjectRef, PodMark } from "../api/types";

/** A namespace, or with `workload` (`Deployment/web`) one workload in it. */
export interface Scope {
  namespace: string;
  workload?: string;
}

export const workloadOf = ({ kind, name }: ObjectRef) => `${kind}/${name}`;

export const wordsOf = (text: string): string[] => text.toLowerCase().match(/\S+/g) ?? [];

type Filtered = Pick<PodMark, "namespace" | "name" | "workload"> & Partial<PodMark>;

/** Which pods and objects stand out on the stage. */
export class Filter {
  readonly scope = signal<Scope | null>(null);
  readonly text = signal("");
  private readonly words = computed(() => wordsOf(this.text.value));
  readonly isOn = computed(() => this.scope.value !== null || this.words.value.length > 0);

  readonly matchesPod = ({ namespace, name, workload, node, qos, state }: Filtered) => {
    if (!this.isOn.value) return true;
    const scope = this.scope.value;
    if (scope && (scope.namespace !== namespace || (scope.workload ?? workload) !== workload)) return false;
    const facts = [`${namespace}/${name}`, workload, node, qos, state].join(" ").toLowerCase();
    return this.words.value.every((word) => facts.includes(word));
  };

  readonly matchesObject = (object: ObjectRef) =>
    this.matchesPod({ namespace: object.namespace, name: object.name, workload: workloadOf(object) });

  clear() {
    batch(() => {
      this.scope.value = null;
      this.text.value = "";
    });
  }
}
