import type { ComponentChildren } from "preact";
import type { NodeRow } from "../api/types";
import { bytes, percent } from "../format";
import { useSession } from "../session/session";
import { Countdown } from "../ui/Countdown";
import { widthOn, type Scale } from "./scale";

// A label stands left of its line, unless it would meet the caption at the start of the bar.
const CROWDED_REM = 24;
const LABEL_REM = 9;

export function Thresholds({ node, scale }: { node: NodeRow; scale: Scale }) {
  const { clock } = useSession();
  const headroom = node.hardLine - clock.read(node.system) - clock.read(node.used);
  return (
    <>
      {node.softLine !== null && (
        <Line kind="soft" at={node.softLine} scale={scale} crossed={node.softDeadline !== null}>
          soft eviction
          {node.softDeadline !== null && (
            <b>
              {" "}
              in <Countdown to={node.softDeadline} />
            </b>
          )}
        </Line>
      )}
      <Line kind="hard" at={node.hardLine} scale={scale} crossed={headroom < 0}>
        {node.hardLine < node.capacity ? (
          <>
            <b>{bytes(Math.abs(headroom))}</b>{" "}
            {headroom < 0
              ? "past the eviction line"
              : node.softLine === null
                ? "to eviction"
                : "to hard eviction"}
          </>
        ) : headroom > 0 ? (
          <>
            <b>{bytes(headroom)}</b> until full
          </>
        ) : (
          <b>full</b>
        )}
      </Line>
    </>
  );
}

interface LineProps {
  kind: "hard" | "soft";
  at: number;
  scale: Scale;
  crossed: boolean;
  children: ComponentChildren;
}

function Line({ kind, at, scale, crossed, children }: LineProps) {
  const beyond = at > scale.length;
  const offset = widthOn(scale, at);
  return (
    <span
      class={`threshold ${kind}`}
      data-crossed={crossed}
      data-beyond={beyond}
      data-side={offset < CROWDED_REM && scale.rem - offset > LABEL_REM ? "right" : "left"}
      style={{ left: percent(Math.min(at, scale.length), scale.length), "--offset": `${offset}rem` }}
    >
      <span class="threshold-label">
        {children}
        {beyond && " →"}
      </span>
    </span>
  );
}
