import { cache } from "./cache.js";
import { events } from "./events.js";
import { memory } from "./memory.js";
import { remote } from "./remote.js";
import { jobs, loop, night, scale, sharedFile } from "./runs.js";

export const cases = { night, loop, scale, jobs, "shared-file": sharedFile, memory, events, cache, remote };
