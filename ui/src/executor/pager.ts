export interface Pager {
  /** Reads until a page is empty. */
  wake(): void;
  stop(): void;
}

/** Reads a stream's pages in order, one request at a time, however often it is woken. */
export function pager<Page extends { next: number }>(
  read: (from: number) => Promise<Page>,
  take: (page: Page) => void,
  fail: (thrown: unknown) => void,
): Pager {
  let from = 0;
  let reading = false;
  let woken = false;
  let stopped = false;

  async function readNext(): Promise<void> {
    reading = true;
    woken = false;
    try {
      const page = await read(from);
      if (stopped) return;
      woken ||= page.next > from;
      from = page.next;
      take(page);
    } catch (thrown) {
      if (!stopped) fail(thrown);
    }
    reading = false;
    if (woken) wake();
  }

  function wake(): void {
    woken = true;
    if (!reading && !stopped) void readNext();
  }

  return { wake, stop: () => void (stopped = true) };
}
