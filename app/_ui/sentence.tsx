import { Fragment, type ReactNode } from 'react';

/** Shows a sentence from the server, with text between backticks formatted as code. */
export function Sentence({ children }: { children: string }): ReactNode {
  return [...children.matchAll(/`([^`]+)`|[^`]+|`/g)].map(({ 0: text, 1: code, index }) => (
    <Fragment key={index}>{code ? <code className="rounded-sm bg-ink/6 px-1 py-px">{code}</code> : text}</Fragment>
  ));
}
