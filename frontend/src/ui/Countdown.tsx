import { useComputed } from "@preact/signals";
import { stopwatch } from "../format";
import { useSession } from "../session/session";

export function Countdown({ to }: { to: number }) {
  const { clock } = useSession();
  return (
    <span class="countdown" role="timer">
      {stopwatch(Math.ceil(Math.max(0, to - clock.now.value) / 1000) * 1000)}
    </span>
  );
}

export function Stopwatch() {
  const { clock } = useSession();
  return (
    <span class="stopwatch" role="timer" aria-label="Simulated time" title="Simulated time">
      {useComputed(() => stopwatch(clock.now.value))}
    </span>
  );
}
