import { language } from "../i18n/language";

const DAY_AND_TIME = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

export function dayAndTime(time: number): string {
  return DAY_AND_TIME.format(time);
}

/** A report gives a time in UTC: in its summary, at the start of a list's item, or after a run's number. */
const STAMP = /^((?:[^-#|\s].*?|- |\| \d+ \| ))(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)/gm;

export function withLocalTimes(report: string): string {
  return report.replace(STAMP, (all, before: string, stamp: string) => {
    const time = Date.parse(stamp);
    return Number.isNaN(time) ? all : before + dayAndTime(time);
  });
}
