import { catchError } from 'next/error';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { printable, Scroller, Verbatim } from './parts';

const PLUGINS = [remarkGfm];

/** Markdown that nests very deeply is slow to parse, so such text is shown plain. */
const DEEPLY_NESTED = /(?:^|\n)(?:[ \t>*+-]|\d+[.)]){80}(?=[^\n]*\w)|(?:[[*_~][^\s\]]{0,3}){400}/;

const heading = ({ children }: { children?: ReactNode }): ReactNode => <p className="font-semibold">{children}</p>;

/** HTML is shown as text, images are never fetched, and only http and https addresses become links. */
const COMPONENTS: Components = {
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((level) => [level, heading])),
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ alt }) => <span className="text-faint">[image{alt ? `: ${alt}` : ''}]</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  pre: ({ children }) => (
    <Scroller label="Code" className="px-3">
      {children}
    </Scroller>
  ),
};

const ErrorBoundary = catchError(({ fallback }: { fallback: ReactNode }) => fallback);

export const Markdown = memo(function Markdown({ children }: { children: string }): ReactNode {
  const plain = (
    <p className="whitespace-pre-wrap">
      <Verbatim>{children}</Verbatim>
    </p>
  );
  return (
    <div className="prose">
      {DEEPLY_NESTED.test(children) ? (
        plain
      ) : (
        <ErrorBoundary fallback={plain}>
          <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
            {printable(children)}
          </ReactMarkdown>
        </ErrorBoundary>
      )}
    </div>
  );
});
