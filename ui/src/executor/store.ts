import type { Event, Failure, Numbered, ProjectView, SessionId, Snapshot, TerminalId } from "../protocol";
import { toFailure } from "./failure";

export interface StoreState {
  /** The last state known. It stays while the executor is out of reach. */
  snapshot: Snapshot | null;
  failure: Failure | null;
}

/** A session's or terminal's output, which is read in pages. */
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

/** A copy of the executor's state, kept up to date by its numbered events. */
export class SnapshotStore {
  #state: StoreState = { snapshot: null, failure: null };
  #seq = 0;
  /** The events that came while a snapshot was on its way. Null when none is. */
  #buffered: Numbered[] | null = null;
  #generation = 0;
  #latest: Promise<void> = Promise.resolve();
  readonly #fetchSnapshot: () => Promise<Snapshot>;
  readonly #subscribers = new Set<() => void>();
  readonly #followers = new Set<{ stream: Stream; wake: () => void }>();

  constructor(fetchSnapshot: () => Promise<Snapshot>) {
    this.#fetchSnapshot = fetchSnapshot;
  }

  readonly state = (): StoreState => this.#state;

  readonly subscribe = (subscriber: () => void): (() => void) => {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  };

  /** Calls `wake` whenever the stream may have more to read. */
  follow(stream: Stream, wake: () => void): () => void {
    const follower = { stream, wake };
    this.#followers.add(follower);
    return () => this.#followers.delete(follower);
  }

  event(numbered: Numbered): void {
    const { seq, event } = numbered;
    const { snapshot, failure } = this.#state;
    if (this.#buffered) {
      this.#buffered.push(numbered);
    } else if (!snapshot || failure || seq > this.#seq + 1) {
      void this.refresh();
    } else if (seq > this.#seq) {
      this.#seq = seq;
      if (event.type === "progress") this.#wake(`session ${event.session}`);
      if (event.type === "terminal") this.#wake(`terminal ${event.terminal}`);
      if (event.type === "ssh_prompts") {
        this.#publish({ snapshot: { ...snapshot, seq, ssh_prompts: event.prompts }, failure: null });
      }
      const projects = projectsAfter(snapshot.projects, event);
      if (projects !== snapshot.projects) this.#publish({ snapshot: { ...snapshot, seq, projects }, failure: null });
    }
  }

  connection(failure: Failure | null): void {
    // Another executor numbers its events from the start, so nothing from the last one may be applied.
    this.#buffered = null;
    this.#generation += 1;
    if (failure) this.#publish({ ...this.#state, failure });
    else void this.refresh();
  }

  /** Takes a new snapshot, and resolves once the copy is at least as new as this call. */
  refresh(): Promise<void> {
    this.#buffered ??= [];
    this.#generation += 1;
    this.#latest = this.#install(this.#generation);
    return this.#latest;
  }

  async #install(generation: number): Promise<void> {
    const state = await this.#fetchSnapshot().then(
      (snapshot): StoreState => ({ snapshot, failure: null }),
      (thrown: unknown): StoreState => ({ ...this.#state, failure: toFailure(thrown) }),
    );

    // A lost connection outdates this snapshot without asking for another, and then there is none to wait for.
    if (generation !== this.#generation) return this.#buffered ? this.#latest : undefined;
    const buffered = this.#buffered ?? [];
    this.#buffered = null;
    this.#publish(state);
    if (state.failure || !state.snapshot) return undefined;
    this.#seq = state.snapshot.seq;
    for (const numbered of buffered) this.event(numbered);
    for (const { wake } of this.#followers) wake();
    return undefined;
  }

  #wake(stream: Stream): void {
    for (const follower of this.#followers) if (follower.stream === stream) follower.wake();
  }

  #publish(state: StoreState): void {
    this.#state = state;
    for (const subscriber of this.#subscribers) subscriber();
  }
}
