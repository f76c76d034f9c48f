// What src/page/model.h writes.

declare const Cesium: typeof import("cesium");

/** Metres east and north of the middle of the ground. */
type Place = [number, number];

interface Ground {
  /** Metres. */
  width: number;
  height: number;
  relief: number;
  cols: number;
  rows: number;
  /** The metres in one of `changes`, which are 16-bit, row by row from the north-west. */
  step: number;
  changes: string;
}

interface Pin {
  at: Place;
  text: string;
  color: string;
}
interface Stroke {
  color: string;
  points: Place[];
}
interface Key {
  name: string;
  color: string;
}
interface Ramp {
  title: string;
  low: string;
  high: string;
  colors: string[];
}
interface Sample extends Pin {
  height: number;
  ground: number;
}
interface Profile {
  text: string;
  samples: Sample[];
}

/** A route or a design. One that failed has only a `reason`. */
interface Choice extends Key {
  reason: string;
  cost?: string;
  figures?: [string, string][];
  notes?: string[];
  strokes?: Stroke[];
  profile?: Profile;
  roadbed?: (Key & { rings: Place[][] })[];
  ramps?: Ramp[];
}

interface Result {
  choices: Choice[];
  lines: Stroke[];
  marks: Pin[];
  labels: Pin[];
  ramps: Ramp[];
  keys: Key[];
  contours: string;
  recipe: string;
  /** Radians clockwise from the ground's north to true north. */
  north: number;
}
