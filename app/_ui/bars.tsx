'use client';

import { type ReactNode, useEffect, useRef } from 'react';
import { Bar, DefaultZIndexes, useActiveTooltipLabel, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import { sum } from '@/lib/base/collections';

export const KEYBOARD_HELP = 'Choose a bar with the left and right arrow keys, and open it with Enter.';

export interface Segment {
  value: number;
  colour: string;
}

interface BarsProps<Item> {
  /** The same list as the chart's `data`. */
  items: Item[];
  /** Returns the item's value on the x axis. */
  keyOf(item: Item): string | number;
  /** Returns the parts of a bar, from the bottom up. */
  segmentsOf(item: Item): Segment[];
  isPale?(item: Item): boolean;
  maxWidth: number;
  /** With a minimum height, a bar whose value is zero can be seen and clicked too. */
  minHeight?: number;
  yAxisId?: string;
  /** A click gives the index of a segment. The keyboard opens the whole bar, and gives none. */
  onOpen(item: Item, segment?: number): void;
}

/** The share of its place on the x axis that a bar fills. */
const FILLED = 0.8;

function Rectangles<Item>(props: BarsProps<Item>): ReactNode {
  const { items, keyOf, segmentsOf, isPale, maxWidth, minHeight = 0, yAxisId, onOpen } = props;
  const [xOf, yOf] = [useXAxisScale(), useYAxisScale(yAxisId)];
  const activeKey = useActiveTooltipLabel();
  const group = useRef<SVGGElement>(null);
  useEffect(() => {
    const chart = group.current?.ownerSVGElement;
    const active = items.find((item) => keyOf(item) === activeKey);
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' || !active) return;
      // Recharts would hide the tooltip.
      event.stopPropagation();
      onOpen(active);
    };
    chart?.addEventListener('keydown', onKeyDown);
    return () => chart?.removeEventListener('keydown', onKeyDown);
  });

  function rectanglesOf(item: Item): ReactNode {
    const [start, end] = [xOf?.(keyOf(item), { position: 'start' }), xOf?.(keyOf(item), { position: 'end' })];
    if (start === undefined || end === undefined || !yOf) return null;
    const width = Math.min(maxWidth, (end - start) * FILLED);
    let total = 0;
    return segmentsOf(item).map(({ value, colour }, index) => {
      const bottom = yOf(total) ?? 0;
      total += value;
      const height = Math.max(minHeight, bottom - (yOf(total) ?? 0));
      const box = { x: (start + end - width) / 2, y: bottom - height, width, height };
      // biome-ignore lint/a11y/noStaticElementInteractions: The chart as a whole takes the keyboard.
      return height > 0 && <rect key={colour} {...box} fill={colour} onClick={() => onOpen(item, index)} />;
    });
  }

  return (
    <g ref={group} data-testid="bars" cursor="pointer">
      {items.map((item) => (
        <g key={keyOf(item)} fillOpacity={isPale?.(item) ? 0.45 : 1}>
          {rectanglesOf(item)}
        </g>
      ))}
    </g>
  );
}

const NoShape = (): ReactNode => null;

/**
 * Draws the bars of a chart. Recharts replaces the elements of its own bars at every update, which loses a click that
 * is under way, so its `Bar` only sets the scales and the tooltip here.
 */
export function Bars<Item>(props: BarsProps<Item>): ReactNode {
  const totalOf = (item: Item): number => sum(props.segmentsOf(item).map(({ value }) => value));
  // A new `dataKey` makes new scales, so reading the scales in this component would render it without end.
  return (
    <>
      <Bar yAxisId={props.yAxisId} dataKey={totalOf} shape={NoShape} isAnimationActive={false} />
      <ZIndexLayer zIndex={DefaultZIndexes.bar}>
        <Rectangles {...props} />
      </ZIndexLayer>
    </>
  );
}
