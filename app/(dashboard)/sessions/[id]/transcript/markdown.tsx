import { Component, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { printable, Scroller, Verbatim } from './parts';

const PLUGINS = [remarkGfm];

/** Parsing takes long on marks that nest very deeply, and no answer needs that. */
const TOO_INTRICATE = /(?:^|\n)(?:[ \t>*+-]|\d+[.)]){80}(?=[^\n]*\w)|(?:[[*_~][^\s\]]{0,3}){400}/;

const heading = ({ children }: { children?: ReactNode }): ReactNode => <p className="font-semibold">{children}</p>;

/** HTML is shown as the text that it is. An image is never fetched, and only a web address is a link. */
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

class OrElse extends Component<{ fallback: ReactNode; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    return this.state.hasFailed ? this.props.fallback : this.props.children;
  }
}

export const Markdown = memo(function Markdown({ children }: { children: string }): ReactNode {
  const plain = (
    <p className="whitespace-pre-wrap">
      <Verbatim>{children}</Verbatim>
    </p>
  );
  return (
    <div className="prose">
      {TOO_INTRICATE.test(children) ? (
        plain
      ) : (
        <OrElse fallback={plain}>
          <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
            {printable(children)}
          </ReactMarkdown>
        </OrElse>
      )}
    </div>
  );
});
