import { ActionIcon, Button, Menu, Tooltip } from "@mantine/core";
import type { ActionIconProps, ButtonProps, ElementProps } from "@mantine/core";
import { use, useState } from "react";
import type { ReactNode } from "react";
import { OfflineContext } from "../executor/machine";

/** Why something cannot be used now. Anything but a text means that it can. */
export type DisabledReason = string | false | null | undefined;

/** Shows why its control is greyed out, on hover and on focus. A disabled control gets neither, so this takes both. */
export function WhyDisabled({ reason, children }: { reason: DisabledReason; children: ReactNode }): ReactNode {
  // The tooltip's own handling of focus needs `:focus-visible`, which WebKitGTK does not always set on Tab.
  const [hasFocus, setHasFocus] = useState(false);
  if (hasFocus && !reason) setHasFocus(false);
  const focus = { onFocus: () => setHasFocus(true), onBlur: () => setHasFocus(false) };
  const explained = reason ? { role: "group", tabIndex: 0, "aria-label": reason, ...focus } : {};
  return (
    <Tooltip label={reason} disabled={!reason} opened={hasFocus || undefined} multiline maw={300}>
      <span className="why-disabled" {...explained}>
        {children}
      </span>
    </Tooltip>
  );
}

/** While the screen's machine is offline, that is the reason for every action on it. */
function useReason(own: DisabledReason): DisabledReason {
  return use(OfflineContext) ?? own;
}

type Props = Omit<ButtonProps, "disabled"> &
  ElementProps<"button", keyof ButtonProps> & { disabledReason: DisabledReason };

/** A button that is greyed out only with a reason. */
export function ExplainedButton({ disabledReason: own, ...button }: Props): ReactNode {
  const disabledReason = useReason(own);
  return (
    <WhyDisabled reason={disabledReason}>
      <Button {...button} disabled={Boolean(disabledReason)} />
    </WhyDisabled>
  );
}

/** A button for something that needs the project's machine, and has no other reason to be greyed out. */
export function ActionButton(button: Omit<Props, "disabledReason">): ReactNode {
  return use(OfflineContext) ? <ExplainedButton {...button} disabledReason={null} /> : <Button {...button} />;
}

type IconProps = Omit<ActionIconProps, "disabled"> &
  ElementProps<"button", keyof ActionIconProps> & { disabledReason: DisabledReason };

export function ExplainedIcon({ disabledReason, ...icon }: IconProps): ReactNode {
  return (
    <WhyDisabled reason={disabledReason}>
      <ActionIcon {...icon} disabled={Boolean(disabledReason)} />
    </WhyDisabled>
  );
}

interface MenuItemProps {
  disabledReason: DisabledReason;
  onClick(): void;
  children: ReactNode;
}

/** A menu's keys skip an item that is greyed out, so its reason is written under it. */
export function ExplainedMenuItem({ disabledReason: own, children, ...item }: MenuItemProps): ReactNode {
  const disabledReason = useReason(own);
  return (
    <Menu.Item {...item} disabled={Boolean(disabledReason)}>
      {children}
      {disabledReason && <div className="small">{disabledReason}</div>}
    </Menu.Item>
  );
}
