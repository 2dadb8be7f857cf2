/** The next moment at which the clock reads `typed` (`07:00`, `7`, `7.30`, `0730`, `6:30 pm`). Null if it is no time. */
export function nextTime(typed: string, now: number): number | null {
  const match = /^(\d{1,2})(?:[:.h]?([0-5]\d))?\s*(?:([ap])\.?m\.?)?$/i.exec(typed.trim());
  if (!match) return null;
  const [, hourText, minutes = "0", half] = match;
  const hour = Number(hourText);
  if (half ? hour < 1 || hour > 12 : hour > 23) return null;
  const hours = half ? (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hour;
  const today = new Date(now);
  const after = (days: number): number =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() + days, hours, Number(minutes)).getTime();
  return after(0) > now ? after(0) : after(1);
}
