import { useEffect } from 'react';

const NAME = 'found';

function rangesIn(root: Element, text: string): Range[] {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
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

/** Marks `text` wherever the element shows it, without touching the elements. An old browser marks nothing. */
export function useHighlight(root: Element | null, text: string): void {
  useEffect(() => {
    if (!root || !text || !CSS.highlights) return;
    const mark = (): void => void CSS.highlights.set(NAME, new Highlight(...rangesIn(root, text).slice(0, 1000)));
    const observer = new MutationObserver(mark);
    observer.observe(root, { subtree: true, childList: true, characterData: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(NAME);
    };
  }, [root, text]);
}
