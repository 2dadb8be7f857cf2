import type { ReactNode } from "react";

/** Dark on light in both themes, as readers need. `rows` include the margin. */
export function QrCode({ rows, label }: { rows: boolean[][]; label: string }): ReactNode {
  const modules = rows.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  const side = rows.length;
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${side} ${side}`}
      width={side * 5}
      height={side * 5}
      shapeRendering="crispEdges"
      style={{ flex: "none", borderRadius: 6 }}
      data-testid="phone-qr"
    >
      <rect width={side} height={side} fill="#fff" />
      <path d={modules.join("")} fill="#000" />
    </svg>
  );
}
