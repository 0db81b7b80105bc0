import type { ReactNode } from 'react';

interface EmptyProps {
  title: string;
  headingLevel?: 'h1' | 'h3';
  children?: ReactNode;
}

export function Empty({ title, headingLevel: Heading = 'h3', children }: EmptyProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-3xl flex-col gap-2 px-gutter py-8 text-center text-soft">
      <Heading className="font-medium text-ink">{title}</Heading>
      {children}
    </div>
  );
}
