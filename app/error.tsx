'use client';

import type { ReactNode } from 'react';
import { AuthLayout } from './_ui/auth-layout';
import { PageFault } from './_ui/page-fault';

export default function ErrorPage(): ReactNode {
  return (
    <AuthLayout title="This page could not be shown">
      <PageFault />
    </AuthLayout>
  );
}
