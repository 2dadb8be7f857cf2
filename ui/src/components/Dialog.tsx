import { Modal } from "@mantine/core";
import type { ModalProps } from "@mantine/core";
import { useEffect, useState } from "react";
import type { ReactNode } from "react";

/** Gives the focus back on leaving. Mantine does so only for an overlay that stays mounted while closed. */
export function useFocusReturn(): void {
  const [opener] = useState(() => document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus();
    },
    [opener],
  );
}

/** A modal that is open for as long as it is mounted. */
export function Dialog(props: Omit<ModalProps, "opened">): ReactNode {
  useFocusReturn();
  return <Modal opened returnFocus={false} {...props} />;
}
