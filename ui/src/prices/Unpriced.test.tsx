import { expect, test } from "vitest";
import { words } from "../../test/words";
import type { ModelPrice, Pricing } from "../protocol";
import { CappedModels, leftOutText } from "./Unpriced";

function model(name: string, source: ModelPrice["source"]): ModelPrice {
  return { model: name, agents: [name], price: null, source, takes_price: true };
}

const models = [model("coder", "local"), model("hosted", "missing"), model("known", "reported"), model("spare", "local")];
const pricing: Pricing = { models, token_cap: 20_000_000, to_ask: ["hosted"] };

test("a sum in dollars names the models that it leaves out", () => {
  expect(leftOutText(pricing)).toBe("That leaves out coder, hosted, spare, whose cost is unknown.");
  expect(leftOutText({ ...pricing, models: [model("known", "reported")] })).toBe("Unknown costs are not counted.");
});

test("a model that runs under the token cap is named with the cap, and can be given a price", () => {
  const shown = words(<CappedModels pricing={pricing} agents={["coder", "hosted", "known"]} />);
  expect(shown).toMatch(/^\|coder has no price[^|]*20M tokens[^|]*\|Set a price\|$/);
});
