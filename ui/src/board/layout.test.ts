import { expect, test } from "vitest";
import { feature } from "../../test/samples";
import { MOST_NODES, NODE, outline, positions } from "./layout";

test("a feature stands to the right of what it needs, and clear of its siblings", () => {
  const at = positions(outline([feature("1"), feature("2", {}, ["1"]), feature("3", {}, ["1"])], undefined));
  const [first, second, third] = [...at.values()];
  expect((second?.x ?? 0) - (first?.x ?? 0)).toBeGreaterThan(NODE.width);
  expect(Math.abs((second?.y ?? 0) - (third?.y ?? 0))).toBeGreaterThan(NODE.height);
});

test.each(["0", "517", "999"])(
  "of a huge plan, the stretch around feature %s is drawn with no loose edge",
  (centre) => {
    const chain = Array.from({ length: 1000 }, (_, n) => feature(`${n}`, {}, n > 0 ? [`${n - 1}`] : []));
    const drawn = new Map(outline(chain, centre));
    expect([drawn.size, drawn.has(centre)]).toEqual([MOST_NODES, true]);
    expect([...drawn.values()].flat().filter((need) => !drawn.has(need))).toEqual([]);
  },
);
