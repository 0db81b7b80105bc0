// These are the parts of postgres.js that session-settings.ts uses and that the package does not export.
declare module '*/postgres/src/startup.js' {
  export interface Opened {
    socket: {
      ondata(bytes: Buffer): void;
      onclose(error: Error | null): void;
      write(bytes: Buffer): void;
      destroy(error?: Error): void;
    };
  }
  export function open(...args: unknown[]): Promise<Opened>;
}

declare module '*/postgres/src/protocol.js' {
  export function Query(text: string): Buffer;
  export function Frames(onFrame: (type: number, bytes: Buffer, start: number, end: number) => void): {
    push(bytes: Buffer): void;
  };
  export function error(bytes: Buffer, start: number, end: number): { code: string; message: string };
}
