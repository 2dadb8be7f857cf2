import { cache } from "./cache.js";
import { events } from "./events.js";
import { memory } from "./memory.js";
import { remote } from "./remote.js";
import { jobs, loop, scale } from "./runs.js";

export const cases = { loop, scale, jobs, memory, events, cache, remote };
