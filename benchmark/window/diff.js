/** Choosing a feature for review, until the first lines of its diff are drawn. */
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { builds, feature, onDesktop, write } from "../../tests/desktop/harness/index.js";
import { medians } from "../figure.js";
import { locate, middle } from "./locate.js";
import { Onlooker } from "./onlooker.js";

/** @import { App } from "../../tests/desktop/harness/app.js" */
/** @import { User } from "../../tests/desktop/harness/user.js" */
/** @import { Figure } from "../figure.js" */
/** @import { Picture, Point } from "./onlooker.js" */

/** @typedef {{ id: number, files: number, lines: number }} Change */
/** @typedef {{ click: Point, outcome: Picture }} Step */

const ROUNDS = 7;
const REST_MS = 400;
/** The pointer leaves before a tooltip can come into the picture. */
const LINGER_MS = 300;
/** Each round starts from this feature, whose change is slight. */
const SLIGHT = 1;
const SMALL = { id: 2, files: 1, lines: 500 };
const WIDE = { id: 3, files: 100, lines: 500 };
const LONG = { id: 4, files: 1, lines: 50_000 };
const CHANGES = [SMALL, WIDE, LONG];

/**
 * @param {string} programs
 * @returns {Promise<Figure[]>}
 */
export function diff(programs) {
  return onDesktop({ programs }, async ({ user, app }) => {
    await build(user);
    await app.open();
    return Onlooker.at(user.env.DISPLAY, async (onlooker) => {
      const ways = [];
      for (const { id } of CHANGES) ways.push(await learn(app, onlooker, id));
      const back = await learn(app, onlooker, SLIGHT);
      const thereAndBack = (way) => async () => {
        const waited = await walk(onlooker, way);
        await walk(onlooker, back);
        return waited;
      };
      const [baseline, wide, long] = await medians(ROUNDS, ...ways.map(thereAndBack));
      const against = { baseline, unit: "ms", most: 2 };
      return [
        { work: "First lines of a 50,000-line diff in 100 files, against 500 lines", value: wide, ...against },
        { work: "First lines of a 50,000-line diff in one file, against 500 lines", value: long, ...against },
      ];
    });
  });
}

/**
 * Python of which two editions differ by `lines` lines, half removed and half added, in runs of five.
 * @param {string} name
 * @param {number} lines
 * @param {number} edition
 * @returns {string}
 */
function rates(name, lines, edition) {
  return Array.from({ length: lines / 10 }, (_, n) => {
    const steps = [0, 1, 2, 3, 4].map((step) => `    price += ${n * 5 + step} * rate(${edition})\n`).join("");
    return `def ${name}_${n}(price):\n${steps}    return price\n\n\n`;
  }).join("");
}

/**
 * Has the real executor build the features, which then await review.
 * @param {User} user
 * @returns {Promise<void>}
 */
async function build(user) {
  const ids = [SLIGHT, ...CHANGES.map(({ id }) => id)];
  const before = {};
  user.buildsCorrectly(...ids);
  for (const { id, files, lines } of CHANGES) {
    for (let n = 0; n < files; n += 1) {
      const [file, name] = [`a${id}_${String(n).padStart(2, "0")}.py`, `charge${id}_${n}`];
      before[file] = rates(name, lines, 1);
      write(path.join(user.notes, String(id), file), rates(name, lines, 2));
    }
    user.script("implementer", id, `${builds(id)}cp "$NOTES"/${id}/* .`);
  }
  await user.commit(before);
  await user.plan(ids.map((id) => feature(id)));
  await user.sereno("run", "--unattended");
}

/**
 * The clicks that lead to a feature's first lines: one, and a second if its first file starts folded.
 * @param {App} app
 * @param {Onlooker} onlooker
 * @param {number} id
 * @returns {Promise<Step[]>}
 */
async function learn(app, onlooker, id) {
  const step = async (target, shown) => {
    const click = middle(await locate(app, onlooker, target));
    onlooker.click(click);
    await app.see(shown);
    onlooker.withdraw();
    const area = await locate(app, onlooker, ".patches");
    return { click, outcome: await onlooker.still({ ...area, width: area.width - 30, height: 400 }) };
  };
  const header = id === SLIGHT ? `@file-header[data-path="fee${id}.py"]` : `@file-header[data-path="a${id}_00.py"]`;
  const steps = [await step(`review-${id}`, header)];
  const folded = `${header} [aria-expanded="false"]`;
  if (await app.has(folded)) steps.push(await step(folded, `${header} [aria-expanded="true"]`));
  return steps;
}

/**
 * @param {Onlooker} onlooker
 * @param {Step[]} steps
 * @returns {Promise<number>} The milliseconds that the user waited in all.
 */
async function walk(onlooker, steps) {
  let waited = 0;
  for (const { click, outcome } of steps) {
    await sleep(REST_MS);
    const leaving = sleep(LINGER_MS).then(() => onlooker.withdraw());
    waited += await onlooker.time(() => onlooker.click(click), outcome);
    await leaving;
  }
  return waited;
}
