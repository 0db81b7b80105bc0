import type { ReactNode } from 'react';
import { Notice } from '@/app/_ui/notice';
import { Panel } from '@/app/_ui/panel';
import { ShareBar } from '@/app/_ui/tokens-by-kind';
import { formatBytes, plural } from '@/lib/base/format';
import type { Storage } from '@/lib/views/storage';

const signed = (bytes: number): string => `${bytes < 0 ? '−' : '+'}${formatBytes(Math.abs(bytes))}`;

function outlookOf({ bytesPerDay, freeBytes, daysLeft }: Storage): string {
  const rate =
    bytesPerDay === null
      ? 'The growth is known after the first day.'
      : `The size changes by ${signed(bytesPerDay)} a day.`;
  if (freeBytes === null) return `${rate} To be warned before the disk is full, give its size below.`;
  return `${rate} The disk has ${formatBytes(freeBytes)} free${daysLeft === null ? '' : `, which lasts about ${plural(daysLeft, 'day')}`}.`;
}

export function Growth({ storage }: { storage: Storage }): ReactNode {
  const days = storage.days.toReversed();
  const largest = Math.max(1, ...days.map(({ growth }) => growth ?? 0));
  return (
    <Panel title="Growth" padded>
      <div className="flex flex-col gap-3">
        {storage.isNearlyFull ? (
          <Notice tone="bad">{outlookOf(storage)}</Notice>
        ) : (
          <p className="text-soft">{outlookOf(storage)}</p>
        )}
        {days.length > 1 && (
          <table className="w-full tabular-nums">
            <thead className="text-faint text-small">
              <tr>
                <th className="text-left font-normal">Day (UTC)</th>
                <th className="px-3 text-right font-normal">Size</th>
                <th className="px-3 text-right font-normal">Growth</th>
                <td className="w-1/2 max-sm:hidden" />
              </tr>
            </thead>
            <tbody>
              {days.map(({ day, bytes, growth }) => (
                <tr key={day}>
                  <td className="whitespace-nowrap py-0.5">{day.slice(0, 10)}</td>
                  <td className="whitespace-nowrap px-3 text-right">{formatBytes(bytes)}</td>
                  <td className="whitespace-nowrap px-3 text-right">{growth === null ? '–' : signed(growth)}</td>
                  <td className="max-sm:hidden">
                    {growth !== null && <ShareBar share={Math.max(0, growth) / largest} />}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </Panel>
  );
}
