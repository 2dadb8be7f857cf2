import { expect, test } from "vitest";
import { pager } from "./pager";

const settled = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** A pager over a text, which comes two characters a page. */
function rig(text: string) {
  const world = { text, seen: "", failures: 0, down: false };
  const { wake, stop } = pager(
    async (from) => {
      if (world.down) throw new Error("down");
      const page = world.text.slice(from, from + 2);
      return { page, next: from + page.length };
    },
    ({ page }) => (world.seen += page),
    () => (world.failures += 1),
  );
  return { world, wake, stop };
}

test("each page is read once and in order, however often it is woken", async () => {
  const { world, wake } = rig("abcdefg");
  wake();
  wake();
  wake();
  await settled();
  expect(world.seen).toBe("abcdefg");
});

test("what is written while an empty page is on its way is still read", async () => {
  const { world, wake } = rig("");
  wake();
  world.text = "late";
  wake();
  await settled();
  expect(world.seen).toBe("late");
});

test("after a failure it carries on from where it was", async () => {
  const { world, wake } = rig("ab");
  wake();
  await settled();
  Object.assign(world, { text: "abcd", down: true });
  wake();
  await settled();
  world.down = false;
  wake();
  await settled();
  expect(world).toMatchObject({ seen: "abcd", failures: 1 });
});

test("a page that arrives after the stop is dropped", async () => {
  const { world, wake, stop } = rig("ab");
  wake();
  stop();
  await settled();
  expect(world.seen).toBe("");
});
