'use client';

import { X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button, IconButton } from './controls';

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** The dialog is open for as long as it is rendered. The native element keeps the focus inside and closes on Escape. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  // The focus moves before the next key press is handled, so that nothing typed is lost.
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('input, select, textarea')?.focus();
    // The page cannot take the focus until the dialog has been removed.
    return () => queueMicrotask(() => opener?.focus());
  }, []);

  return (
    <dialog
      ref={dialog}
      aria-label={title}
      // React also passes on the event of a dialog that was opened from this one.
      onClose={({ target }) => target === dialog.current && onClose()}
      className="mx-auto mt-[8vh] max-h-[84vh] w-[min(36rem,100vw-1.5rem)] rounded-panel border bg-panel text-body text-ink shadow-xl backdrop:bg-shade"
    >
      <div className="flex min-h-11 items-center justify-between gap-2 border-b pr-2 pl-gutter">
        <h2 className="truncate font-semibold">{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <div className="p-gutter">{children}</div>
    </dialog>
  );
}

interface DialogButtonProps {
  label: ReactNode;
  title: string;
  small?: boolean;
  primary?: boolean;
  children(close: () => void): ReactNode;
}

export function DialogButton({ label, title, children, ...buttonProps }: DialogButtonProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const close = (): void => setIsOpen(false);
  return (
    <>
      <Button {...buttonProps} title={title} aria-haspopup="dialog" onClick={() => setIsOpen(true)}>
        {label}
      </Button>
      {isOpen &&
        createPortal(
          <Dialog title={title} onClose={close}>
            {children(close)}
          </Dialog>,
          document.body,
        )}
    </>
  );
}
