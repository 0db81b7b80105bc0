import { useEffect } from 'react';
import { patternOf, type RowMatch } from './matches';

const MAX_HIGHLIGHTS = 1000;

function rangesIn(root: Element, text: string): Range[] {
  const pattern = patternOf(text);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const ranges: Range[] = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { 0: match, index } of (node.textContent ?? '').matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + match.length);
      ranges.push(range);
    }
  }
  return ranges;
}

/** A row's caption is our own words or repeats its text, so a match there counts only if there is no other. */
export function rangeOfMatch(row: Element, { text, nth }: RowMatch): Range | undefined {
  const all = rangesIn(row, text);
  const inBody = all.filter(({ startContainer }) => !startContainer.parentElement?.closest('[data-caption]'));
  return inBody[nth] ?? all.at(-1);
}

/** Highlights `text` within `root` without changing the DOM. A browser without `CSS.highlights` shows nothing. */
export function useHighlight(root: Element | null, text: string, current: RowMatch | undefined): void {
  useEffect(() => {
    if (!root || !text || !CSS.highlights) return;
    const highlight = (): void => {
      const row = root.querySelector('[aria-current]');
      const range = row && current?.text === text ? rangeOfMatch(row, current) : undefined;
      CSS.highlights.set('found', new Highlight(...rangesIn(root, text).slice(0, MAX_HIGHLIGHTS)));
      CSS.highlights.set('current-match', new Highlight(...(range ? [range] : [])));
    };
    const observer = new MutationObserver(highlight);
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['aria-current'] });
    highlight();
    return () => {
      observer.disconnect();
      CSS.highlights.clear();
    };
  }, [root, text, current]);
}
