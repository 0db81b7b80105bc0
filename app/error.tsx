'use client';

import type { ReactNode } from 'react';
import { AuthLayout } from './_ui/auth-layout';
import { PageError } from './_ui/page-error';

export default function ErrorPage(): ReactNode {
  return (
    <AuthLayout title="This page could not be shown">
      <PageError />
    </AuthLayout>
  );
}
