import { MantineProvider } from "@mantine/core";
import { QueryObserver } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { NavigateContext, nextRoute } from "../app/route";
import { ExplainedButton } from "../components/ExplainedButton";
import { connect, store } from "../executor/client";
import { failureError } from "../executor/failure";
import { OfflineContext, setCurrentMachine } from "../executor/machine";
import { queryClient, replyOptions } from "../executor/query";
import { READ_SETTINGS, updateSettings } from "../executor/settings";
import type { Probe, ProjectView, SettingsView } from "../protocol";
import { machineAt } from "../start/useStartMachine";
import { wordsOf } from "./address";
import { Findings } from "./Machines";
import { SshQuestion } from "./SshPromptDialog";

const NOTHING = (): void => {};

function project(root: string, name: string | null, online = true): ProjectView {
  return { summary: { id: 1, root, machine: name && { name, online } }, features: [] } as unknown as ProjectView;
}

function markup(content: ReactNode): string {
  return renderToStaticMarkup(
    <MantineProvider>
      <NavigateContext value={NOTHING}>{content}</NavigateContext>
    </MantineProvider>,
  );
}

const idle = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

const executor = { isOnline: false, tries: 0 };
await connect({
  listen: async () => undefined,
  send: async ({ type }, machine) => {
    const projects = [project("/shop", "box", executor.isOnline)];
    if (type === "snapshot") return { type, value: { seq: 0, executor_pid: 1, projects } };
    if (type === "settings") return { type, value: { file: `of ${machine}` } as SettingsView };
    executor.tries += 1;
    throw failureError("unreachable", "box is offline", "");
  },
});

test("a reply from a machine that is offline is asked for again once it is back, and not at every event", async () => {
  const unmount = new QueryObserver(queryClient, replyOptions({ type: "diagnose" }, "box")).subscribe(NOTHING);
  await idle();
  await store.refresh();
  store.event({
    seq: 1,
    event: { type: "ssh_prompts", prompts: [{ id: 1, machine: "box", text: "", kind: "secret" }] },
  });
  expect([executor.tries, store.state().snapshot?.ssh_prompts?.length]).toEqual([1, 1]);
  executor.isOnline = true;
  await store.refresh();
  expect(executor.tries).toBe(2);
  unmount();
});

test("settings that arrive after the user has chosen another machine are not shown as that one's", async () => {
  setCurrentMachine("box");
  const reading = updateSettings(READ_SETTINGS);
  setCurrentMachine(null);
  await reading;
  expect(queryClient.getQueryData([READ_SETTINGS, "box"])).toEqual({ file: "of box" });
  expect(queryClient.getQueryData([READ_SETTINGS, null])).toBeUndefined();
});

test("Settings keeps its machine between sections, and another screen does not get it", () => {
  const from = { screen: "settings", project: 1, machine: "box" } as const;
  expect(nextRoute(from, { screen: "settings", section: "limits" }).machine).toBe("box");
  expect(nextRoute(from, { screen: "board" })).toEqual({ screen: "board", project: 1 });
});

test("a folder is on the machine of the innermost project that holds it", () => {
  const projects = [project("/shop/docs", null), project("/shop", "box")];
  const found = ["/shop", "/shop/web", "/shop/docs/a", "/shopping"].map((path) => machineAt(path, projects));
  expect(found).toEqual(["box", "box", null, null]);
});

test("a typed command keeps quoted spaces and a Windows path", () => {
  expect(wordsOf(String.raw` "C:\Program Files\wsl.exe"  -d 'My Linux' --`)).toEqual([
    String.raw`C:\Program Files\wsl.exe`,
    "-d",
    "My Linux",
    "--",
  ]);
});

test("an action is greyed out while its machine is offline, and says why", () => {
  const button = <ExplainedButton disabledReason={null} />;
  expect(markup(button)).not.toMatch(/<button[^>]* disabled/);
  expect(markup(<OfflineContext value="no link">{button}</OfflineContext>)).toMatch(/"no link".*<button[^>]* disabled/);
});

test("a check offers a button where Sereno can install, and its advice where it cannot", () => {
  const probes: Probe[] = [{ subject: "sereno", health: "failed", summary: "none", fix: "build it", session: null }];
  const shown = (can_install: boolean): string =>
    markup(<Findings name="box" check={{ probes, can_install, has_executor: false, can_enable_service: false }} />);
  expect([/install-sereno/.test(shown(true)), /build it/i.test(shown(true))]).toEqual([true, false]);
  expect([/install-sereno/.test(shown(false)), /build it/i.test(shown(false))]).toEqual([false, true]);
});

test("ssh's question is shown as text, and a secret is hidden as it is typed", () => {
  const prompt = { id: 1, machine: "box", text: "<b>Password:</b>", kind: "secret" } as const;
  expect(markup(<SshQuestion prompt={prompt} onRefuse={NOTHING} />)).toMatch(/&lt;b&gt;Password.*type="password"/);
});
