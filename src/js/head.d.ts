// The types after this head are generated from openapi.yaml.

export type TypedArray =
  | Int8Array | Uint8Array | Uint8ClampedArray | Int16Array | Uint16Array | Int32Array | Uint32Array
  | Float32Array | Float64Array | BigInt64Array | BigUint64Array;

/** A question to a map, which brings its own maze. */
export type OnMap<Body> = Omit<Body, "maze" | "map">;

export interface MapVersion {
  /** It starts at 1, and each patch adds 1. */
  version: number;
  rows: number;
  cols: number;
}

/** A maze that is kept in the module's memory until it is freed. */
export interface MazedMap {
  readonly rows: number;
  readonly cols: number;
  readonly hint?: Hint;
  readonly hint_options?: HintOptions;
  solve(body?: OnMap<SolveRequest>): Solution;
  batch(body: OnMap<BatchRequest>): Batch;
  table(body: OnMap<TableRequest>): Table;
  field(body: OnMap<FieldRequest>): Field;
  fleet(body: OnMap<FleetRequest>): Fleet;
  fleetNext(body: OnMap<FleetNextRequest>): FleetNext;
  /** Changes the map, all or none. */
  patch(body: Patch): MapVersion;
  /** Builds an index, which later questions use, also after patches. */
  prepare(options?: { timeout_ms?: number }): MapVersion;
  /** Gives the memory back. Any later use throws. */
  free(): void;
}

/** Each takes the body of the HTTP request, and returns the HTTP answer or throws a MazedError. */
export interface Mazed {
  solve(body: SolveRequest): Solution;
  batch(body: BatchRequest): Batch;
  table(body: TableRequest): Table;
  field(body: FieldRequest): Field;
  fleet(body: FleetRequest): Fleet;
  fleetNext(body: FleetNextRequest): FleetNext;
  generate(body: GenerateRequest): Puzzle;
  map(body: MapRequest): MazedMap;
  /** The size of the module's memory, which never shrinks. */
  memoryBytes(): number;
}

export class MazedError extends Error {
  readonly problem: Problem;
}

/** Makes an instance with memory of its own. The limits start as the server's defaults. */
export function load(limits?: Partial<Limits>): Promise<Mazed>;
