import { language } from "../language";

const DAY_AND_TIME = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

export function dayAndTime(time: number): string {
  return DAY_AND_TIME.format(time);
}
