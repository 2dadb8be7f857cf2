import type { ReactNode } from "react";

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack" style={{ gap: 9 }}>
      <h2 className="section-label">{title}</h2>
      {children}
    </section>
  );
}
