import type { Event, Failure, Numbered, ProjectView, SessionId, Snapshot, TerminalId } from "../protocol";
import { toFailure } from "./failure";

export interface StoreState {
  /** The last state known. It stays while the executor is out of reach. */
  snapshot: Snapshot | null;
  failure: Failure | null;
}

/** A record that grows. */
export type Stream = `session ${SessionId}` | `terminal ${TerminalId}`;

function projectsAfter(projects: ProjectView[], event: Event): ProjectView[] {
  if (event.type === "project") {
    const others = projects.filter((known) => known.summary.id !== event.project.summary.id);
    return [...others, event.project].toSorted((a, b) => a.summary.id - b.summary.id);
  }
  if (event.type === "forgotten") return projects.filter((known) => known.summary.id !== event.project);
  if (event.type !== "changed" || (!event.summary && event.features.length === 0)) return projects;
  const cards = new Map(event.features.map((card) => [card.brief.id, card]));
  return projects.map((known) =>
    known.summary.id === event.project
      ? {
          summary: event.summary ?? known.summary,
          features: known.features.map((card) => cards.get(card.brief.id) ?? card),
        }
      : known,
  );
}

/** A copy of the executor's state, kept up by its numbered events. */
export class SnapshotStore {
  #state: StoreState = { snapshot: null, failure: null };
  #seq = 0;
  /** The events that came while a snapshot was on its way. Null when none is. */
  #held: Numbered[] | null = null;
  #asked = 0;
  #latest: Promise<void> = Promise.resolve();
  readonly #take: () => Promise<Snapshot>;
  readonly #watchers = new Set<() => void>();
  readonly #followers = new Set<{ record: Stream; wake: () => void }>();

  constructor(take: () => Promise<Snapshot>) {
    this.#take = take;
  }

  readonly state = (): StoreState => this.#state;

  readonly watch = (watcher: () => void): (() => void) => {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  };

  /** Calls `wake` whenever the record may have more to read. */
  follow(record: Stream, wake: () => void): () => void {
    const follower = { record, wake };
    this.#followers.add(follower);
    return () => this.#followers.delete(follower);
  }

  event(numbered: Numbered): void {
    const { seq, event } = numbered;
    const { snapshot, failure } = this.#state;
    if (this.#held) {
      this.#held.push(numbered);
    } else if (!snapshot || failure || seq > this.#seq + 1) {
      void this.refresh();
    } else if (seq > this.#seq) {
      this.#seq = seq;
      if (event.type === "progress") this.#wake(`session ${event.session}`);
      if (event.type === "terminal") this.#wake(`terminal ${event.terminal}`);
      const projects = projectsAfter(snapshot.projects, event);
      if (projects !== snapshot.projects) this.#publish({ snapshot: { ...snapshot, seq, projects }, failure: null });
    }
  }

  connection(failure: Failure | null): void {
    // Another executor numbers its events afresh, so nothing from the last one may be applied.
    this.#held = null;
    this.#asked += 1;
    if (failure) this.#publish({ ...this.#state, failure });
    else void this.refresh();
  }

  /** Takes a new snapshot, and resolves once the copy is at least as new as this call. */
  refresh(): Promise<void> {
    this.#held ??= [];
    this.#asked += 1;
    this.#latest = this.#install(this.#asked);
    return this.#latest;
  }

  async #install(asked: number): Promise<void> {
    const mine = this.#take().then(
      (snapshot): StoreState => ({ snapshot, failure: null }),
      (thrown: unknown): StoreState => ({ ...this.#state, failure: toFailure(thrown) }),
    );
    const state = await mine;
    // A lost connection outdates this snapshot without asking for another, and then there is none to wait for.
    if (asked !== this.#asked) return this.#held ? this.#latest : undefined;
    const held = this.#held ?? [];
    this.#held = null;
    this.#publish(state);
    if (state.failure || !state.snapshot) return undefined;
    this.#seq = state.snapshot.seq;
    for (const numbered of held) this.event(numbered);
    for (const { wake } of this.#followers) wake();
    return undefined;
  }

  #wake(record: Stream): void {
    for (const follower of this.#followers) if (follower.record === record) follower.wake();
  }

  #publish(state: StoreState): void {
    this.#state = state;
    for (const watcher of this.#watchers) watcher();
  }
}
