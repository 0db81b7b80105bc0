import type { ReactNode } from 'react';
import { TextLink } from './_ui/controls';
import { Empty } from './_ui/empty';

export default function NotFound(): ReactNode {
  return (
    <main className="pt-24">
      <Empty title="There is no such page" headingLevel="h1">
        <TextLink href="/">Go to the overview</TextLink>
      </Empty>
    </main>
  );
}
