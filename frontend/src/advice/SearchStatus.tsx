import { RefreshCw } from "lucide-preact";
import { Button } from "../ui/Button";
import { Alarm, Ticked } from "../ui/Text";
import type { Search } from "./inquiry";

/** How far a search has come, or why what is shown cannot be relied on. */
export function SearchStatus({ search }: { search: Search }) {
  const { state, progress, error, stale } = search;
  const again = (
    <Button icon={RefreshCw} data-small onClick={search.again}>
      Ask again
    </Button>
  );
  if (state === "searching") {
    return (
      <div class="search" data-waiting role="status">
        <div>
          <p class="clip">
            <Ticked text={progress?.doing || "Trying things on a copy of the cluster"} />…
          </p>
          <progress
            aria-label="Progress of the search"
            {...(progress?.total ? { value: progress.done, max: progress.total } : {})}
          />
        </div>
        <Button data-small onClick={search.cancel}>
          Cancel
        </Button>
      </div>
    );
  }
  if (state === "failed") {
    return (
      <Alarm>
        <p>{error}</p> {again}
      </Alarm>
    );
  }
  if (state === "finished" && !stale) return null;
  return (
    <div class="search" role="status">
      <p>{stale ? "The cluster has changed since this was worked out." : "The search was cancelled."}</p>
      {again}
    </div>
  );
}
