// Values cross between Rust and TypeScript as JSON. `web/wire` defines their types.

/** The JSON of a `T`. */
export type Json<T> = string & { readonly of: T };

export function read<T>(json: Json<T>): T {
  return JSON.parse(json) as T;
}

export function write<T>(value: T): Json<T> {
  return JSON.stringify(value) as Json<T>;
}
