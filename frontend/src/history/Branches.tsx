import { Columns2, GitFork } from "lucide-preact";
import { sandboxPath } from "../router";
import { useSession } from "../session/session";
import { openFork } from "../start/launch";
import { relatives, type Recent } from "../start/recent";
import { Button, Link } from "../ui/Button";
import { attempt } from "../ui/Notices";

/** The sandboxes that share a past with this one, as far as this browser knows. */
export function Branches({ onCompare }: { onCompare: (other: Recent) => void }) {
  const session = useSession();
  return (
    <ul class="branches" aria-label="Branches">
      {relatives(session.client.id).map((other) => (
        <li key={other.id}>
          <GitFork />
          <Link class="clip" href={sandboxPath(other.id, other.token, "history")}>
            {other.title}
          </Link>
          <Button
            icon={Columns2}
            data-small
            aria-label={`Compare with ${other.title}`}
            onClick={() => onCompare(other)}
          >
            Compare
          </Button>
        </li>
      ))}
      <li>
        <Button icon={GitFork} data-small onClick={() => void attempt(() => openFork(session, {}))}>
          Fork the present
        </Button>
      </li>
    </ul>
  );
}
