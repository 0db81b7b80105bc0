'use client';

import { Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAccess, useMay } from '@/app/_data/rights';
import { Notice } from '@/app/_ui/notice';
import { Sentence } from '@/app/_ui/sentence';
import { questionsIn } from '@/lib/stream/requests';
import { viewsOfRequest } from '@/lib/stream/tool-view';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { revealHidden } from '@/lib/wire/text';
import { ToolInput } from '../transcript/tool-input';
import { AnswerForm } from './answer-form';
import { Questions } from './questions';

type Waiting = NonNullable<SessionDetail['waiting']>;

const HIDDEN_MARK = /⟨U\+[0-9A-F]{4,6}⟩/;

function titleOf({ kind, tool }: Waiting): string {
  if (kind === 'permission') return tool ? `Allow ${revealHidden(tool)}?` : 'It needs a permission';
  return kind === 'plan' ? 'Approve this plan?' : 'It has a question';
}

/** Nothing scrolls or is laid out right to left, so no part of the input can be out of sight or out of order. */
function ExactInput({ tool, input }: { tool: string; input: unknown }): ReactNode {
  return (
    <div className="flex flex-col gap-2 [&_*]:[unicode-bidi:bidi-override] [&_pre]:max-h-none">
      {viewsOfRequest(tool, input).map((view) => (
        <ToolInput key={view.view} of={view} />
      ))}
    </div>
  );
}

function WhyNotAnswerable({ session: { waiting, host, purgedAt, owner } }: { session: SessionDetail }): ReactNode {
  const isOwnersAlone = useAccess().withheld?.includes('respond');
  const mayRespond = useMay('respond');
  const how =
    purgedAt || waiting?.answerable
      ? ''
      : ' To answer from here, that machine needs `runvigil hooks install`, or `runvigil run --allow-approvals`.';
  return (
    <p className="wrap-anywhere text-soft">
      {mayRespond ? (
        <>
          Answer it on {host}.<Sentence>{how}</Sentence>
        </>
      ) : isOwnersAlone ? (
        `Only ${owner?.name} can answer it.`
      ) : (
        'Your role cannot read or answer requests.'
      )}
    </p>
  );
}

export function RequestPanel({ session }: { session: SessionDetail }): ReactNode {
  const mayRespond = useMay('respond');
  const { waiting } = session;
  if (!waiting) return null;
  const request = session.request?.id === waiting.id ? session.request : undefined;
  const questions = waiting.kind === 'question' ? questionsIn(request?.input) : [];
  const isAnswerable = mayRespond && waiting.answerable && request !== undefined;
  const body = request && (
    <>
      {waiting.kind === 'question' ? (
        <Questions questions={questions} isAnswerable={isAnswerable} />
      ) : (
        <ExactInput tool={waiting.tool ?? ''} input={request.input} />
      )}
      {HIDDEN_MARK.test(JSON.stringify(viewsOfRequest('', request.input))) && (
        <Notice tone="caution">This request has hidden characters. Each is shown as its code, in ⟨brackets⟩.</Notice>
      )}
      {request.isPartial && (
        <Notice tone="caution">
          Part of this request was redacted or cut on the host, so you cannot read all of it.
        </Notice>
      )}
    </>
  );
  return (
    <section
      aria-label="Request"
      className="flex min-w-0 flex-col gap-3 rounded-panel border border-caution/50 bg-panel p-gutter"
    >
      <h2 className="wrap-anywhere flex gap-2 font-semibold">
        <Hand className="mt-0.5 size-4 shrink-0 text-caution" aria-hidden />
        {titleOf(waiting)}
      </h2>
      {isAnswerable ? (
        // The key gives each request a form of its own, so that nothing typed or ticked carries over to the next.
        <AnswerForm
          key={request.id}
          sessionId={session.id}
          kind={waiting.kind}
          request={request}
          questionCount={questions.length}
        >
          {body}
        </AnswerForm>
      ) : (
        <>
          {body}
          <WhyNotAnswerable session={session} />
        </>
      )}
    </section>
  );
}
