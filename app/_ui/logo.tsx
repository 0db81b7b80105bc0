import type { ReactNode } from 'react';

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 font-semibold">
      <svg viewBox="0 0 24 24" className="size-5" aria-hidden="true">
        <rect width="24" height="24" rx="6" className="fill-ink" />
        <path
          d="M4.5 12.5H8l2.5-6 3.5 11 2-5h3.5"
          fill="none"
          strokeWidth="2"
          strokeLinecap="round"
          strokeLinejoin="round"
          className="stroke-panel"
        />
      </svg>
      Runvigil
    </span>
  );
}
