// The page holds the message that is being written, so that it outlasts the run and the button that opened its dialog.
import { createContext, useState } from 'react';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { latestRunOf, newIdempotencyKey } from './use-command';

export type MessageType = 'message' | 'new_topic';

export interface MessageDraft {
  type: MessageType;
  text: string;
  /** This is the run that the dialog was opened on. */
  run?: number;
  idempotencyKey: string;
  /** Its text is still in the list of commands, so it does not replace a draft that was kept. */
  isResend?: boolean;
}

export interface MessageDraftState {
  /** This is set while the dialog is open. */
  draft?: MessageDraft;
  open(session: SessionDetail, type: MessageType, undeliveredText?: string): void;
  /** If the draft is given back as `unsent`, it is there when its dialog is next opened. */
  close(unsent?: MessageDraft): void;
}

export const OpenMessageContext = createContext<MessageDraftState['open']>(() => undefined);

export function useMessageDraft(): MessageDraftState {
  const [draft, setDraft] = useState<MessageDraft>();
  const [kept, setKept] = useState<Partial<Record<MessageType, MessageDraft>>>({});
  return {
    draft,
    open(session, type, undeliveredText) {
      const isResend = undeliveredText !== undefined;
      const fresh = { type, text: undeliveredText ?? '', idempotencyKey: newIdempotencyKey(), isResend };
      setDraft({ ...fresh, ...(!isResend && kept[type]), run: latestRunOf(session).run });
    },
    close(unsent) {
      if (draft && !draft.isResend) setKept({ ...kept, [draft.type]: unsent });
      setDraft(undefined);
    },
  };
}
