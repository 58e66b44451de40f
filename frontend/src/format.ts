export const MiB = 2 ** 20;
export const GiB = 2 ** 30;
const TiB = 2 ** 40;

const rounded = (value: number, digits: number) =>
  value.toLocaleString("en", { maximumFractionDigits: digits });

export const whole = (value: number) => rounded(value, 0);

export function bytes(amount: number) {
  if (amount === 0) return "0";
  if (amount >= TiB) return `${rounded(amount / TiB, 2)} TiB`;
  if (amount >= GiB) return `${rounded(amount / GiB, amount < 10 * GiB ? 2 : 1)} GiB`;
  return `${rounded(amount / MiB, amount < MiB ? 2 : 0)} MiB`;
}

export const cores = (millicores: number) => rounded(millicores / 1000, 2);

export const plural = (count: number, noun: string) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (part: number, total: number) => `${total > 0 ? (100 * part) / total : 0}%`;

/** Simulated time as a stopwatch shows it: 4:07, or 1:04:07. */
export function stopwatch(ms: number) {
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (value: number) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

export const dateAndTime = (when: number | string) =>
  new Date(when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** Leaves out the default namespace, as kubectl does. */
export const qualified = ({ namespace, name }: { namespace: string; name: string }) =>
  namespace && namespace !== "default" ? `${namespace}/${name}` : name;

/** A Deployment's pod without its template hash: web-7d4b9c8f6-x2k9p has the stem web and the tail x2k9p. */
export function nameParts({ name, workload }: { name: string; workload: string }) {
  const [kind, owner = ""] = workload.split("/");
  const generated = kind === "Deployment" && name.startsWith(`${owner}-`);
  return generated ? { stem: owner, tail: name.slice(-5) } : { stem: name, tail: "" };
}
