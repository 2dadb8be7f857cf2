import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useState } from "react";
import type { HTMLAttributes, ReactNode } from "react";

/** Up to this many rows are all drawn, so that a screen reader and a selection have the whole of an ordinary list. */
export const MOST_DRAWN_WHOLE = 100;

interface LongListProps<T> extends Omit<HTMLAttributes<HTMLElement>, "children"> {
  as: "ol" | "ul" | "div";
  items: T[];
  /** One element with a key. */
  renderRow(item: T, at: number): ReactNode;
  /** In pixels, until the row has been drawn. */
  estimate(item: T): number;
  /** A long list brings row `at` into view whenever `key` changes. A short one leaves that to the caller. */
  target?: { key: unknown; at: number; align: "start" | "auto" };
}

/** The nearest ancestor that scrolls up and down. One that only scrolls sideways has grown to the list's height. */
function scrollerOf(element: HTMLElement): HTMLElement {
  const parent = element.parentElement;
  if (!parent) return element;
  const scrolls = /auto|scroll/.test(getComputedStyle(parent).overflowY) && parent.clientHeight <= innerHeight;
  return scrolls ? parent : scrollerOf(parent);
}

function VisibleRows<T>({ as: Tag, items, renderRow, estimate, target, ...rest }: LongListProps<T>): ReactNode {
  const [list, setList] = useState<HTMLElement | null>(null);
  const [scrollMargin, setScrollMargin] = useState(0);
  const scroller = useMemo(() => list && scrollerOf(list), [list]);
  const gap = Number(rest.style?.gap ?? 0);
  // oxlint-disable-next-line react/incompatible-library -- No compiler memoizes this component.
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller,
    estimateSize: (at) => estimate(items[at] as T),
    overscan: 8,
    scrollMargin,
    gap,
  });
  const visible = virtualizer.getVirtualItems();
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- Any render can move the list or change its rows.
  useLayoutEffect(() => {
    if (!list || !scroller) return;
    const top = list.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop;
    if (Math.abs(top - scrollMargin) > 1) setScrollMargin(top);
    visible.forEach(({ index }, at) => {
      const element = list.children[at];
      element?.setAttribute("data-index", String(index));
      virtualizer.measureElement(element ?? null);
    });
    // This has it forget the rows that are gone.
    virtualizer.measureElement(null);
  });
  const scroll = useEffectEvent(() => {
    if (target && target.at >= 0) virtualizer.scrollToIndex(target.at, { align: target.align });
  });
  useEffect(() => {
    if (list && target?.key) scroll();
  }, [list, target?.key]);
  const paddingTop = (visible[0]?.start ?? scrollMargin) - scrollMargin;
  return (
    <Tag
      {...rest}
      ref={setList}
      style={{ ...rest.style, flex: "none", paddingTop, minHeight: virtualizer.getTotalSize(), overflowAnchor: "none" }}
    >
      {visible.map(({ index }) => renderRow(items[index] as T, index))}
    </Tag>
  );
}

/** A list that, if it is long, draws only the rows in view. `style.gap` must give any space between rows. */
export function LongList<T>(props: LongListProps<T>): ReactNode {
  const { as: Tag, items, renderRow, estimate: _estimate, target: _target, ...rest } = props;
  return items.length > MOST_DRAWN_WHOLE ? <VisibleRows {...props} /> : <Tag {...rest}>{items.map(renderRow)}</Tag>;
}
