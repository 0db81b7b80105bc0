/**
 * Requires every optional field to be present, even if undefined. V8 copies an object several times faster when the
 * copy gains no field, and faster still when each field is named. A session's state is copied for every event.
 */
export type AllKeys<Shape> = { [Field in keyof Required<Shape>]: Shape[Field] };
