import { batch, computed, effect, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { SandboxClient } from "../api/client";
import { chosenResource, MEMORY } from "../api/resource";
import { Stream } from "../api/stream";
import type { Classroom, FeedItem, Picture, Playback, SandboxInfo, StreamMessage } from "../api/types";
import type { Glimpse } from "../glimpse/glimpse";
import { Filter } from "../stage/filter";
import { Clock, valueAt } from "./clock";
import { Controls } from "./controls";

export const FEED_LENGTH = 200;
const GHOSTS_KEPT = 100;

/** A pod that was ended on a node. Its `size` and `workload` are known if this page saw it alive. */
export type Ghost = FeedItem & { size: number; workload: string };

/** The picture that a message leaves. The first message of a connection holds every field. */
function updated(picture: Picture | null, message: StreamMessage) {
  const { picture: fields, nodeNames, changedNodes, changedGauges } = message;
  let nodes = picture?.nodes ?? [];
  if (nodeNames || changedNodes.length) {
    const rows = new Map([...nodes, ...changedNodes].map((row) => [row.name, row]));
    nodes = (nodeNames ?? [...rows.keys()]).flatMap((name) => rows.get(name) ?? []);
  }
  let gauges = fields.gauges ?? picture?.gauges ?? [];
  if (changedGauges) {
    const changed = new Map(changedGauges);
    gauges = gauges.map((gauge, index) => changed.get(index) ?? gauge);
  }
  return { ...picture, ...fields, nodes, gauges } as Picture;
}

/** What this page knows of one sandbox, kept current by the stream. */
export class Session {
  /** While the session is live, this, `nodes` and `pods` measure memory, whatever the bars show. */
  readonly picture = signal<Picture | null>(null);
  readonly nodes = computed(() => this.picture.value?.nodes ?? []);
  private readonly otherResource = signal<Picture | null>(null);
  /** What the stage draws, in amounts of its `resource`. */
  readonly drawn = computed(() => this.otherResource.value ?? this.picture.value);
  readonly feed = signal<FeedItem[]>([]);
  readonly ghosts = signal<Ghost[]>([]);
  readonly playback = signal<Playback>({
    playing: false,
    speed: 1,
    now: 0,
    until: null,
    halted: "",
    pauseOnTrouble: false,
  });
  /** The lesson's place and its students, in a sandbox that has either. */
  readonly classroom = signal<Classroom | null>(null);
  readonly revision = signal(0);
  /** The revision at which someone last acted. What was worked out before that is stale. */
  readonly acted = signal(0);
  /** What an undo would take back. */
  readonly undoable = signal<string | null>(null);
  readonly running = signal(false);
  /** What the stage shows in place of the present, if anything. */
  readonly glimpse = signal<Glimpse | null>(null);
  readonly openNodes = signal<string[]>([]);
  /** The node that a panel tells about. */
  readonly inspectedNode = signal<string | null>(null);
  private readonly nodesWithPods = computed(() => {
    const open = this.openNodes.value;
    if (this.picture.value?.fleet) return open.concat(this.inspectedNode.value ?? []).join();
    // A filter has to see the pods of closed rows too.
    return (this.filter.isOn.value ? this.nodes.value.map(({ name }) => name) : open).join();
  });
  readonly clock = new Clock();
  readonly stream: Stream;
  readonly controls: Controls;

  readonly pods = computed(() => [
    ...this.nodes.value.flatMap((node) => node.pods ?? []),
    ...(this.picture.value?.pending ?? []),
    ...(this.picture.value?.ended ?? []),
  ]);

  /** Paused, though the cluster has something to do right away. */
  readonly waitsForPlay = computed(() => {
    const picture = this.picture.value;
    if (!picture || this.playback.value.playing || this.running.value) return false;
    return picture.nextDue !== null && picture.nextDue <= picture.now;
  });

  constructor(
    readonly client: SandboxClient,
    readonly info: SandboxInfo,
    /** It holds one picture of another time, and follows nothing. */
    readonly isStill = false,
    readonly filter = new Filter(),
  ) {
    this.stream = new Stream(client, (message) => batch(() => this.receive(message)));
    this.controls = new Controls(client, this.playback);
  }

  /** Starts following the sandbox, and returns the way to stop. */
  follow() {
    const disconnect = this.connect(this.stream);
    const stopMeasuring = effect(() => this.followResource(chosenResource.value));
    const stopWatching = this.stream.status.subscribe((status) => {
      if (status !== "live") this.clock.stop();
    });
    return () => {
      stopWatching();
      stopMeasuring();
      disconnect();
      this.clock.stop();
      chosenResource.value = MEMORY;
    };
  }

  private connect(stream: Stream) {
    const stopAsking = this.nodesWithPods.subscribe((names) =>
      stream.showPodsOf(names ? names.split(",") : []),
    );
    stream.connect();
    return () => {
      stopAsking();
      stream.close();
    };
  }

  /** Another resource comes on a stream of its own, since the panels go on showing memory. */
  private followResource(resource: string) {
    if (resource === MEMORY) {
      this.otherResource.value = null;
      return undefined;
    }
    const receive = (message: StreamMessage) =>
      (this.otherResource.value = updated(this.otherResource.value, message));
    return this.connect(new Stream(this.client, receive, resource));
  }

  /** A picture of another time or branch, for the same components to draw. */
  still(picture: Picture) {
    const still = new Session(this.client, { ...this.info, canEdit: false }, true, this.filter);
    still.picture.value = picture;
    still.clock.now.value = picture.now;
    return still;
  }

  toggleNode(name: string) {
    const open = this.openNodes.value;
    this.openNodes.value = open.includes(name) ? open.filter((other) => other !== name) : [...open, name];
  }

  private receive(message: StreamMessage) {
    const picture = updated(this.picture.value, message);
    if (message.rewound) this.forgetEvents();
    if (message.feed.length) this.record(message.feed);
    this.picture.value = picture;
    this.playback.value = message.playback;
    if (message.classroom) this.classroom.value = message.classroom;
    this.revision.value = message.revision;
    this.acted.value = message.acted;
    this.undoable.value = message.undo;
    this.running.value = message.running;
    this.clock.follow(message.playback, picture.now, picture.nextDue);
  }

  private forgetEvents() {
    this.feed.value = [];
    this.ghosts.value = [];
    this.clock.stop();
  }

  private record(items: FeedItem[]) {
    this.feed.value = [...this.feed.value, ...items].slice(-FEED_LENGTH);
    const ghosts = items
      .filter((item) => item.ending)
      .map((item) => {
        const pod = this.pods.value.find((pod) => pod.namespace === item.namespace && pod.name === item.name);
        return { ...item, size: pod ? valueAt(pod.usage, item.at) : 0, workload: pod?.workload ?? "" };
      });
    if (ghosts.length) this.ghosts.value = [...this.ghosts.value, ...ghosts].slice(-GHOSTS_KEPT);
  }
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("This part of the page needs an open sandbox.");
  return session;
}
