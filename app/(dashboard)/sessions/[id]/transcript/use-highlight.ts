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

/** Long output has a scroll box of its own, so this scrolls that box to the match. */
function scrollWithinBox(range: Range): void {
  const box = range.startContainer.parentElement?.closest('pre');
  if (box) box.scrollTop += range.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
}

/** Highlights `text` within `root` without changing the DOM. A browser without `CSS.highlights` shows nothing. */
export function useHighlight(root: Element | null, text: string): void {
  useEffect(() => {
    if (!root || !text || !CSS.highlights) return;
    let shown: Node | undefined;
    const highlight = (): void => {
      const ranges = rangesIn(root, text);
      CSS.highlights.set(NAME, new Highlight(...ranges.slice(0, 1000)));
      const current = root.querySelector('[aria-current]');
      const match = ranges.find(
        ({ startContainer }) => current?.contains(startContainer) && startContainer.parentElement?.closest('pre'),
      );
      if (match && match.startContainer !== shown) scrollWithinBox(match);
      shown = match?.startContainer;
    };
    const observer = new MutationObserver(highlight);
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['aria-current'] });
    highlight();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(NAME);
    };
  }, [root, text]);
}
