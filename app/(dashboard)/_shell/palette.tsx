'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import { api } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useDebounced } from '@/app/_data/use-debounced';
import { IconButton, TextInput } from '@/app/_ui/controls';
import { Dialog } from '@/app/_ui/dialog';
import { Failure } from '@/app/_ui/form';
import { StatusBadge } from '@/app/_ui/status';
import { eventPath, withParams } from '@/lib/base/paths';
import type { Page } from '@/lib/query/paging';
import type { FoundSession } from '@/lib/views/sessions/list';
import { titleOf } from '../sessions/session-table';
import { usePages } from './pages';

interface Option {
  href: string;
  body: ReactNode;
}

const SESSIONS_SHOWN = 7;

function optionOf(session: FoundSession): Option {
  const { id, project, match } = session;
  const body = (
    <>
      <span className="flex justify-between gap-3">
        <span className="truncate">
          <span className="mr-2 font-medium">{project}</span> {titleOf(session)}
        </span>
        <span className="text-small">
          <StatusBadge of={session} />
        </span>
      </span>
      {match && match.text !== session.title && <code className="block truncate text-soft">{match.text}</code>}
    </>
  );
  return { href: eventPath(id, match?.eventKey ?? null), body };
}

function SearchBox({ onDone }: { onDone(): void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState(0);
  const q = useDebounced(typed).trim();
  const path = withParams('/sessions', { q, limit: SESSIONS_SHOWN });
  const found = useQuery({
    queryKey: [path],
    queryFn: () => api<Page<FoundSession>>(path),
    placeholderData: keepPreviousData,
    meta: { isCostly: true },
  });
  const router = useRouter();
  const listId = useId();
  const seesContent = useMay('content');

  const text = typed.trim();
  const pages = usePages().filter(([, label]) => text && label.toLowerCase().startsWith(text.toLowerCase()));
  // Enter must never open a session that was found for what was typed before.
  const isCurrent = q === text && !found.isPlaceholderData;
  const options: Option[] = [
    ...pages.map(([href, label]) => ({ href, body: `Go to ${label}` })),
    ...(isCurrent ? (found.data?.items ?? []).map(optionOf) : []),
    ...(text
      ? [
          {
            href: withParams('/sessions', { q: text }),
            body: <span className="text-soft">List all sessions with “{text}”</span>,
          },
        ]
      : []),
  ];
  const active = Math.min(chosen, options.length - 1);
  const open = (option: Option | undefined): void => {
    if (!option) return;
    onDone();
    router.push(option.href);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') open(options[active]);
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp')
      setChosen((active + (event.key === 'ArrowDown' ? 1 : options.length - 1)) % (options.length || 1));
    else return;
    event.preventDefault();
  };

  return (
    <div className="flex flex-col gap-2">
      <TextInput
        role="combobox"
        aria-label="Search"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={active >= 0 ? `${listId}-${active}` : undefined}
        placeholder={
          seesContent
            ? 'A session’s title, id, command, file or error, or a page'
            : 'A session’s id or project, or a page'
        }
        maxLength={256}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setChosen(0);
        }}
        onKeyDown={onKeyDown}
      />
      <Failure error={found.error} />
      <div role="listbox" id={listId} aria-label="Results" className="-mx-2 min-h-56">
        {options.map((option, index) => (
          <button
            key={option.href}
            type="button"
            role="option"
            id={`${listId}-${index}`}
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => open(option)}
            className="block w-full rounded-control px-2 py-1.5 text-left hover:bg-sunken aria-selected:bg-sunken"
          >
            {option.body}
          </button>
        ))}
      </div>
    </div>
  );
}

/** The command palette searches sessions and pages. Ctrl K opens it. */
export function Palette(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const close = (): void => setIsOpen(false);
  useEffect(() => {
    const onKeyDown = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      // React would otherwise be free to render after the next letters have been typed.
      flushSync(() => setIsOpen((wasOpen) => !wasOpen));
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <>
      <IconButton icon={Search} label="Search (Ctrl K)" onClick={() => setIsOpen(true)} />
      {isOpen && (
        <Dialog title="Search" onClose={close}>
          <SearchBox onDone={close} />
        </Dialog>
      )}
    </>
  );
}
