/**
 * With every optional field there, if only as undefined. V8 copies an object several times faster when the copy gains no
 * field, and the fold copies its state for every event.
 */
export type AllKeys<Shape> = { [Field in keyof Required<Shape>]: Shape[Field] };
