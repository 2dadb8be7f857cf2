import { useMantineColorScheme } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Spotlight } from "@mantine/spotlight";
import type { SpotlightActionData } from "@mantine/spotlight";
import { Search } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { RUN_CONTROLS } from "../board/runControls";
import { toFailure } from "../executor/failure";
import { useUnhandledFailure } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { featureTitle, joinDots } from "../i18n/format";
import { chooseLanguage } from "../i18n/language";
import { machineText, usesRemotes } from "../machines/MachineTag";
import { activeRun, awaitsReview, hasWorkLeft, projectStatus } from "../project/selectors";
import type { ProjectView } from "../protocol";
import { LANGUAGES, THEMES } from "../settings/Preferences";
import { useTonightOpen } from "../tonight/useTonightOpen";
import { matches } from "./matches";
import { routeFor, useNavigate } from "./route";
import { SCREENS, screensOf, shortcutText } from "./screens";

function action(id: string, label: string, aside: ReactNode, onClick: () => void): SpotlightActionData {
  return { id, label, onClick, rightSection: <span className="small">{aside}</span> };
}

/** Every screen, project, feature and run control by name, and the keys that open the screens. */
export function Palette({ projects, project }: { projects: ProjectView[]; project: ProjectView | null }): ReactNode {
  const navigate = useNavigate();
  const [, setFailure] = useUnhandledFailure();
  const fail = (thrown: unknown): void => setFailure(toFailure(thrown));
  const { setColorScheme } = useMantineColorScheme();
  const [, setTonightOpen] = useTonightOpen(project?.summary.id);
  const [shown, setShown] = useState(false);
  const screens = screensOf(project);
  useHotkeys(
    screens.map((screen) => [`mod+${SCREENS[screen].key}`, () => navigate({ screen })]),
    [],
    true,
  );

  function openTonight(): void {
    navigate({ screen: "board" });
    setTonightOpen(true);
  }

  function controls(view: ProjectView): SpotlightActionData[] {
    const { id, name, plan } = view.summary;
    const run = activeRun(view);
    if (run) {
      return Object.values(RUN_CONTROLS)
        .filter((control) => control.appliesTo(run))
        .map((control) => action(control.name, control.name, name, () => control.send(id).catch(fail)));
    }
    return plan?.gate === null && hasWorkLeft(view)
      ? [action("tonight", t("ui-common-start-a-run"), name, openTonight)]
      : [];
  }

  const actions = (): SpotlightActionData[] => [
    ...(project && project.summary.machine?.online !== false ? controls(project) : []),
    ...screens.map((screen) => {
      const { name, key } = SCREENS[screen];
      return action(screen, name, <kbd>{shortcutText(key)}</kbd>, () => navigate({ screen }));
    }),
    ...projects.map((each) =>
      action(
        `project ${each.summary.id}`,
        each.summary.name,
        joinDots(projectStatus(each), usesRemotes(projects) && machineText(each)),
        () => navigate(routeFor(each)),
      ),
    ),
    ...(project?.features ?? []).map((feature) => {
      const { id, name } = feature.brief;
      const screen = awaitsReview(feature) ? "review" : "board";
      return action(`feature ${id}`, featureTitle({ id, name }), SCREENS[screen].name, () =>
        navigate({ screen, feature: id }),
      );
    }),
    ...THEMES.map(([scheme, name]) =>
      action(scheme, `${t("ui-common-theme")}: ${name}`, null, () => setColorScheme(scheme)),
    ),
    ...LANGUAGES.map(([code, name]) =>
      action(code, `${t("ui-common-language")}: ${name}`, null, () => chooseLanguage(code)),
    ),
  ];
  const prompt = t("ui-app-palette-placeholder");
  return (
    <Spotlight
      actions={shown ? actions() : []}
      onSpotlightOpen={() => setShown(true)}
      transitionProps={{ onExited: () => setShown(false) }}
      filter={(typed, all) => all.filter((one) => "label" in one && matches(one.label ?? "", typed))}
      limit={12}
      centered={false}
      overlayProps={{ blur: 0, backgroundOpacity: 0.5 }}
      nothingFound={t("ui-app-nothing-matches")}
      tagsToIgnore={[]}
      triggerOnContentEditable
      attributes={{ content: { "aria-label": t("ui-common-search") } }}
      searchProps={{ leftSection: <Search size={16} />, placeholder: prompt, "aria-label": prompt }}
    />
  );
}
