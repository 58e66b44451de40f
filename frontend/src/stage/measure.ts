import { MEMORY } from "../api/resource";
import { bytes, cores, plural, whole } from "../format";

export const DISK = "ephemeral-storage";

/** How the amounts of one resource are named and written. */
export interface Measure {
  resource: string;
  title: string;
  /** As it stands in a sentence. */
  noun: string;
  isMemory: boolean;
  /** Whether the simulator knows how much of it pods use, besides what they request. */
  hasUsage: boolean;
  format: (amount: number) => string;
  share: (part: number, total: number) => string;
  /** The next amount that is round in its unit. */
  roundUp: (amount: number) => number;
}

const powerOfTwo = (amount: number) => 2 ** Math.ceil(Math.log2(Math.max(amount, 1)));

function oneTwoOrFive(amount: number) {
  const decade = 10 ** Math.floor(Math.log10(Math.max(amount, 1)));
  return decade * ([1, 2, 5].find((factor) => decade * factor >= amount) ?? 10);
}

function inBytes(noun: string) {
  const named = noun === MEMORY ? "" : ` ${noun}`;
  const share = (part: number, total: number) => `${bytes(part)} of ${bytes(total)}${named}`;
  return { noun, format: bytes, share, roundUp: powerOfTwo };
}

const inCores = (millicores: number) => `${cores(millicores)} ${millicores === 1000 ? "core" : "cores"}`;

const IN_MILLICORES = {
  format: (amount: number) => (amount === 0 ? "0" : amount < 1000 ? `${whole(amount)}m` : inCores(amount)),
  share: (part: number, total: number) => `${cores(part)} of ${inCores(total)}`,
  roundUp: oneTwoOrFive,
};

function counted(noun: string, unit?: string) {
  const format = (amount: number) => (unit ? plural(amount, unit) : whole(amount));
  const share = (part: number, total: number) =>
    `${whole(part)} of ${unit ? format(total) : `${whole(total)} ${noun}`}`;
  return { noun, format, share, roundUp: oneTwoOrFive };
}

export function measureOf(resource: string): Measure {
  const plain = { resource, title: resource, isMemory: false, hasUsage: false };
  if (resource === MEMORY)
    return { ...plain, ...inBytes(resource), title: "Memory", isMemory: true, hasUsage: true };
  if (resource === "cpu") return { ...plain, ...IN_MILLICORES, title: "CPU", noun: "CPU", hasUsage: true };
  if (resource === DISK) return { ...plain, ...inBytes("disk"), title: "Disk", hasUsage: true };
  if (resource === "pods") return { ...plain, ...counted("pod slots", "slot"), title: "Pods" };
  if (resource.startsWith("hugepages-")) return { ...plain, ...inBytes(resource) };
  return { ...plain, ...counted(resource, resource.endsWith("/gpu") ? "GPU" : undefined) };
}
