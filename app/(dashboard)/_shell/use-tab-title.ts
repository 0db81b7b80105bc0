import { useEffect } from 'react';

/** Puts the numbers of firing alerts and of waiting sessions at the start of the tab's title. */
export function useTabTitle(firing: number, waiting: number): void {
  useEffect(() => {
    const prefix = (firing > 0 ? `(${firing}) ` : '') + (waiting > 0 ? `${waiting} waiting · ` : '');
    const updateTitle = (): void => {
      const title = prefix + document.title.replace(/^(?:\(\d+\) )?(?:\d+ waiting · )?/, '');
      if (document.title && document.title !== title) document.title = title;
    };
    updateTitle();
    // Next.js rewrites the title on every navigation.
    const observer = new MutationObserver(updateTitle);
    observer.observe(document.head, { subtree: true, childList: true, characterData: true });
    return () => observer.disconnect();
  }, [firing, waiting]);
}
