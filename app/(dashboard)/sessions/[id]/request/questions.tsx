import type { ReactNode } from 'react';
import { TextInput } from '@/app/_ui/controls';
import type { Question } from '@/lib/stream/requests';
import { MAX_MESSAGE_LENGTH } from '@/lib/wire/control';
import { revealHidden } from '@/lib/wire/text';
import { Verbatim } from '../transcript/parts';

/** Returns the answer to each question in the form. The CLI takes several choices as one text. */
export function answersIn(form: FormData, count: number): string[] {
  return Array.from({ length: count }, (_, index) =>
    form
      .getAll(`answer-${index}`)
      .map((value) => String(value).trim())
      .filter(Boolean)
      .join(', '),
  );
}

/** A question that takes one answer has either a choice or typed text, so setting one clears the other. */
function clearOthers(changed: HTMLInputElement): void {
  for (const input of changed.closest('fieldset')?.querySelectorAll('input') ?? []) {
    if (input === changed) continue;
    if (input.type === 'text') input.value = '';
    else input.checked = false;
  }
}

export function Questions({ questions, isAnswerable }: { questions: Question[]; isAnswerable: boolean }): ReactNode {
  return questions.map(({ text, options, takesSeveral }, index) => {
    const field = {
      name: `answer-${index}`,
      onInput: takesSeveral
        ? undefined
        : ({ currentTarget }: { currentTarget: HTMLInputElement }) => clearOthers(currentTarget),
    };
    return (
      <fieldset key={index} disabled={!isAnswerable} className="wrap-anywhere flex min-w-0 max-w-2xl flex-col gap-1.5">
        <legend className="mb-1.5 whitespace-pre-wrap font-medium">
          <Verbatim>{revealHidden(text)}</Verbatim>
        </legend>
        {options.map(({ label, description }, place) => (
          <label key={place} className="flex gap-2.5 rounded-control border px-3 py-2 has-checked:border-ink">
            <input
              {...field}
              type={takesSeveral ? 'checkbox' : 'radio'}
              value={label}
              className="mt-0.75 size-3.5 shrink-0 accent-ink"
            />
            <span className="min-w-0">
              <Verbatim>{revealHidden(label)}</Verbatim>
              <span className="block text-faint text-small">
                <Verbatim>{revealHidden(description ?? '')}</Verbatim>
              </span>
            </span>
          </label>
        ))}
        {isAnswerable && (
          <TextInput
            {...field}
            aria-label="Another answer"
            placeholder="Another answer"
            maxLength={MAX_MESSAGE_LENGTH}
            autoComplete="off"
            className="max-sm:h-11"
          />
        )}
      </fieldset>
    );
  });
}
