'use client';

import type { ReactNode } from 'react';
import { Door } from './_ui/auth-layout';
import { PageFault } from './_ui/page-fault';

export default function ErrorPage(): ReactNode {
  return (
    <Door title="This page could not be shown">
      <PageFault />
    </Door>
  );
}
