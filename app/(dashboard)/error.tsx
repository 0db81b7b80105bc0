'use client';

import type { ReactNode } from 'react';
import { Empty } from '../_ui/empty';
import { PageFault } from '../_ui/page-fault';

export default function DashboardError(): ReactNode {
  return (
    <Empty title="This page could not be shown" headingLevel="h1">
      <PageFault />
    </Empty>
  );
}
