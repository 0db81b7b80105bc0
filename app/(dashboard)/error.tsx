'use client';

import type { ReactNode } from 'react';
import { Empty } from '../_ui/empty';
import { PageError } from '../_ui/page-error';

export default function DashboardError(): ReactNode {
  return (
    <Empty title="This page could not be shown" headingLevel="h1">
      <PageError />
    </Empty>
  );
}
