import type { ReactNode } from "react";

export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg
      width={size}
      height={size}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.6"
      strokeLinecap="round"
      strokeLinejoin="round"
      aria-hidden
    >
      <path d="M10 4.5V3.8a2 2 0 0 1 4 0v.7M5.5 8.5l4-3.7h5l4 3.7zM8 22h8" />
      <path d="M6.8 8.5 8.5 19.5h7l1.7-11z" fill="var(--lamp)" fillOpacity=".2" />
      <path d="M12 10.8c1.3 1.6 2 2.7 2 3.9a2 2 0 0 1-4 0c0-1.2.7-2.3 2-3.9z" fill="var(--lamp)" stroke="none" />
    </svg>
  );
}
