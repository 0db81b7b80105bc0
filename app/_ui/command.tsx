'use client';

import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { IconButton } from './controls';

/** Flags are kept on one line, because a browser would wrap them at their hyphens. */
const FLAG = /((?<= )-[\w-]{1,20})/;

export function Command({ children }: { children: string }): ReactNode {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setIsCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(children);
    } catch {
      // A page served without TLS has no clipboard API, but may still copy a selection.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      if (!document.execCommand('copy')) return;
    }
    setIsCopied(true);
    setTimeout(() => setIsCopied(false), 1500);
  }

  return (
    <div className="flex items-start gap-2 rounded-control border bg-sunken py-1 pr-1 pl-3 text-left text-ink">
      <code ref={code} data-command className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-1">
        {children.split(FLAG).map((part, index) => (
          <span key={index} className={index % 2 === 1 ? 'whitespace-nowrap' : undefined}>
            {part}
          </span>
        ))}
      </code>
      <IconButton icon={isCopied ? Check : Copy} label={isCopied ? 'Copied' : 'Copy'} onClick={copy} />
    </div>
  );
}
