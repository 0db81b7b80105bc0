/** A sign that a session which succeeded may not have done its work. It changes no status and raises no alert. */
export type Doubt = { code: 'unknown_ending'; name: string; eventKey: string };

declare module '@/db/json' {
  interface JsonTypes {
    doubts: Doubt[];
  }
}

export function describeDoubt({ name }: Doubt): string {
  return `The turn ended with \`${name.replaceAll('`', "'")}\`, which this version of Runvigil does not know`;
}
