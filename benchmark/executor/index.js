import { cache } from "./cache.js";
import { events } from "./events.js";
import { history } from "./history.js";
import { largePlan } from "./largePlan.js";
import { ignoredFiles, largeFile, manyFiles } from "./largeRepository.js";
import { memory } from "./memory.js";
import { remote } from "./remote.js";
import { jobs, loop, night, scale, sharedFile } from "./runs.js";

export const cases = {
  night,
  loop,
  scale,
  jobs,
  "shared-file": sharedFile,
  "many-files": manyFiles,
  "ignored-files": ignoredFiles,
  "large-file": largeFile,
  memory,
  events,
  history,
  cache,
  remote,
  "large-plan": largePlan,
};
