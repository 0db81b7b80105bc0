import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Params, withParams } from '@/lib/base/paths';

export function ExportLinks({ what, path, params }: { what: string; path: string; params: Params }): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 text-faint text-small">
      <Download className="size-3.5" aria-hidden />
      {['CSV', 'JSON'].map((format) => (
        <a
          key={format}
          download
          aria-label={`Export ${what} as ${format}`}
          href={withParams(`/api/v1${path}`, { ...params, format: format.toLowerCase() })}
          className="py-1 underline decoration-line-strong underline-offset-3 hover:text-ink"
        >
          {format}
        </a>
      ))}
    </span>
  );
}
