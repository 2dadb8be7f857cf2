import { setTimeout as sleep } from "node:timers/promises";

/** Gives the first truthy value of `probe`, which may throw meanwhile. The limit only turns a hang into a failure. */
export async function eventually(what, probe) {
  const limit = Date.now() + Number(process.env.PATIENCE_SECONDS ?? 180) * 1000;
  for (let cause; ; await sleep(100)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (thrown) {
      cause = thrown;
    }
    if (Date.now() > limit) throw new Error(`gave up waiting until ${what}`, { cause });
  }
}
