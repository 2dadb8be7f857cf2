/** Formats texts from the Fluent catalogue in crates/messages, with the same results as its Rust code. */
import { FluentBundle, FluentNumber, FluentResource } from "@fluent/bundle";
import type { FluentVariable } from "@fluent/bundle";
import type {
  Argument,
  EvidenceKind,
  Failure,
  FlagKind,
  Fulfilment,
  JourneyState,
  Language,
  Message,
  PriceSource,
  ProbeSubject,
  StopReason,
} from "../protocol";

let loaded: Language = "en";
/** The source of each file that is not parsed yet, by its name. Parsing waits for a file's first use. */
let unparsed = new Map<string, string>();
let bundle = new FluentBundle(loaded);

/** It must finish before a module that calls `t` at its top level is imported. */
export async function loadCatalogue(language: Language): Promise<void> {
  const { default: files } = await (language === "es" ? import("./es") : import("./en"));
  loaded = language;
  unparsed = new Map(Object.entries(files).map(([path, source]) => [path.replace(/^.*\/|\.ftl$/g, ""), source]));
  bundle = new FluentBundle(language, { useIsolating: false });
}

function entry(id: string): ReturnType<FluentBundle["getMessage"]> {
  // An id starts with the name of its file: `repo-…` or `ui-board-…`.
  const file = id.split("-", id.startsWith("ui-") ? 2 : 1).join("-");
  const source = unparsed.get(file);
  if (source) bundle.addResource(new FluentResource(source));
  unparsed.delete(file);
  return bundle.getMessage(id);
}

/** Null if the catalogue lacks the id, or `args` lack one of its parameters. */
function format(id: string, args: Record<string, Argument>): string | null {
  const found = entry(id);
  const pattern = found?.attributes.app ?? found?.value;
  if (!pattern) return null;
  const values = Object.fromEntries(Object.entries(args).map(([name, argument]) => [name, fluentValue(argument)]));
  const errors: Error[] = [];
  const text = bundle.formatPattern(pattern, values, errors);
  return errors.length === 0 ? text : null;
}

function fluentValue(argument: Argument): FluentVariable {
  return typeof argument === "number" ? new FluentNumber(argument, { useGrouping: false }) : argumentText(argument);
}

function argumentText(argument: Argument): string {
  if (typeof argument !== "object") return String(argument);
  return "items" in argument ? argument.items.map(argumentText).join(argument.separator) : translate(argument);
}

/** The attribute `name` of a message's entry, or else of the first message among its arguments that has it. */
function attribute(message: Argument | null, name: "app" | "remedy"): unknown {
  if (message === null || typeof message !== "object") return undefined;
  const own = "code" in message ? entry(message.code)?.attributes[name] : undefined;
  const parts = "code" in message ? Object.values(message.args) : message.items;
  return own ?? parts.map((part) => attribute(part, name)).find(Boolean);
}

/** The name of the button that goes with a message. */
export function remedyOf(message: Message | null): string | null {
  const remedy = attribute(message, "remedy");
  return typeof remedy === "string" ? remedy : null;
}

/** The part of a failure that gives its button: the hint, unless only the message has one. */
export function withRemedy({ message, hint }: Failure): Message {
  return hint !== null && remedyOf(hint) ? hint : message;
}

/** A message from the executor, in the user's language and the app's wording. */
export function translate(message: Message): string {
  if (typeof message === "string") return message;
  const isAsSent = loaded === "en" && !attribute(message, "app");
  return (isAsSent ? null : format(message.code, message.args)) ?? message.text;
}

/** One of a message's arguments as text, if it has that one. */
export function argumentOf(message: Message, name: string): string | null {
  const argument = typeof message === "string" ? undefined : message.args[name];
  return argument === undefined ? null : argumentText(argument);
}

/** One of the UI's own texts. Write the id and the arguments' names as literals, so that a test can check them. */
export function t(id: `ui-${string}`, args: Record<string, Argument> = {}): string {
  return format(id, args) ?? id;
}

export interface Labelled {
  flag: FlagKind;
  evidence: EvidenceKind;
  stop: StopReason;
  price: PriceSource;
  probe: ProbeSubject;
  fulfilment: Fulfilment;
  journey: JourneyState;
}

/** The name of a protocol value, as the command line and reports also give it, with a capital first letter. */
export function labelOf<Group extends keyof Labelled>(group: Group, value: Labelled[Group]): string {
  return capitalised(format(`label-${group}-${value.replaceAll("_", "-")}`, {}) ?? value);
}

export function capitalised(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}
