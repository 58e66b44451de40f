import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import type { FeedItem } from "../api/types";
import { stopwatch } from "../format";
import { panel, refKey, show } from "../router";
import { FEED_LENGTH, useSession } from "../session/session";
import { Choice } from "../ui/Choice";
import { STATES } from "../ui/Pod";
import { Ticked } from "../ui/Text";
import { PanelHeader } from "./PanelHeader";

export const WORDINGS = [
  [false, "Plain words"],
  [true, "Kubernetes’ words"],
] as const;

export const showSubject = ({ kind, namespace, name }: FeedItem) => show({ kind, namespace, name });

export function EventGlyph({ item }: { item: FeedItem }) {
  const Icon = (item.ending && STATES[item.ending].icon) ?? TriangleAlert;
  return item.warning || item.ending ? <Icon class="bad" aria-label="Warning" /> : null;
}

export function FeedPanel() {
  const items = useSession().feed.value;
  const [verbatim, setVerbatim] = useState(false);
  const asked = panel.value === "events";
  return (
    <section class="panel feed-panel" aria-label="Events" data-asked={asked}>
      <PanelHeader title="Events" closable={asked}>
        {items.length > 0 && (
          <Choice label="Wording" options={WORDINGS} value={verbatim} onChoose={setVerbatim} />
        )}
      </PanelHeader>
      <Feed items={items} verbatim={verbatim} />
      {items.length >= FEED_LENGTH && <p class="hint">Showing the latest {FEED_LENGTH}.</p>}
    </section>
  );
}

/** Latest first, with an event that repeats shown once and counted. */
export function Feed({ items, verbatim }: { items: FeedItem[]; verbatim: boolean }) {
  const { running } = useSession();
  if (!items.length) return <p class="hint">No events yet. They come as the cluster runs.</p>;
  const lines = new Map<string, { item: FeedItem; count: number }>();
  for (const item of items.toReversed()) {
    const key = `${refKey(item)} ${item.reason} ${item.sentence}`;
    const line = lines.get(key) ?? { item, count: 0 };
    lines.set(key, { ...line, count: line.count + 1 });
  }
  return (
    <ol class="feed" data-rushing={running.value}>
      {[...lines].map(([key, { item, count }]) => {
        return (
          <li key={key}>
            <button onClick={() => showSubject(item)}>
              <time>{stopwatch(item.at)}</time>
              <span>
                <EventGlyph item={item} />{" "}
                {verbatim && item.message ? (
                  <samp>
                    <b>{item.reason}</b> {item.kind.toLowerCase()}/{item.name}: {item.message}
                  </samp>
                ) : (
                  <Ticked text={item.sentence} />
                )}
                {verbatim && !item.message && <span class="hint"> Kubernetes has no event for this.</span>}
                {count > 1 && <span class="count">×{count}</span>}
              </span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
