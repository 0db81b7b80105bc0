/** From where, when and by whom something is read. Whatever puts a session or an alert into words takes one. */
export interface ReadContext {
  publicUrl: string;
  now: number;
  /** Without it, no prompt, command or output is even loaded. */
  seesContent: boolean;
}
