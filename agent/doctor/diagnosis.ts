/** Holds the result of one check by `runvigil doctor`. */
export interface Diagnosis {
  subject: 'address' | 'token' | 'clock' | 'spool' | 'paths' | 'redaction' | 'hook';
  /** A `note` is worth knowing and breaks nothing. */
  state: 'ok' | 'note' | 'fault';
  found: string;
  fix?: string;
}
