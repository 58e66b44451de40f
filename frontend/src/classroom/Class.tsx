import "./classroom.css";
import { CircleCheck, GitFork, Presentation, User } from "lucide-preact";
import { encode } from "uqr";
import { plural } from "../format";
import { PanelHeader } from "../panels/PanelHeader";
import { present } from "../router";
import { useSession } from "../session/session";
import { LinkField } from "../share/LinkField";
import { isLocal, useViewLink } from "../share/links";
import { Button } from "../ui/Button";

export function ClassPanel() {
  const link = useViewLink();
  return (
    <section class="panel" aria-label="Class">
      <PanelHeader title="Teach with this sandbox" />
      <div class="buttons">
        <Button look="primary" icon={Presentation} onClick={() => present(true)}>
          Present
        </Button>
        <span class="hint">Large type, and a clicker's keys.</span>
      </div>
      <JoinCode />
      {link && (
        <LinkField
          label="Students' link"
          hint="They follow live, vote, and try their own copy."
          link={link}
        />
      )}
      <Roster />
    </section>
  );
}

export function JoinCode() {
  const link = useViewLink();
  if (!link) return null;
  const { data, size } = encode(link, { border: 3 });
  const modules = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <figure class="join-code">
      <svg viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The students' link as a QR code">
        <path d={modules.join("")} />
      </svg>
      {isLocal(link) && (
        <figcaption class="hint">
          Only this computer can open it. For a room, start the server with <code>--room</code>.
        </figcaption>
      )}
    </figure>
  );
}

export function Roster() {
  const seats = useSession().classroom.value?.seats ?? [];
  const solved = seats.filter((seat) => seat.solved).length;
  return (
    <div class="roster">
      <h3 aria-live="polite">
        {seats.length ? plural(seats.length, "student") : "Nobody has joined yet"}
        {solved > 0 && `, ${solved} solved`}
      </h3>
      <ul aria-label="Students">
        {seats
          .toSorted((a, b) => Number(b.solved) - Number(a.solved))
          .map(({ name, forked, solved }) => (
            <li data-solved={solved}>
              {solved ? (
                <CircleCheck aria-label="Solved" />
              ) : forked ? (
                <GitFork aria-label="In their own copy" />
              ) : (
                <User />
              )}
              <span class="clip">{name}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}
