// What `web/src/site` imports. This folder alone touches the browser's storage and its history.

import { type Json, read } from "../wire/json";
import type { Move } from "../wire/types";
import { PREFIX } from "./draft";
import { Entry } from "./entry";
import { Keeper } from "./keeper";
import { Shelf } from "./shelf";
import { Store } from "./store";

const store = new Store(() => localStorage);
const entry = new Entry(store);
entry.recover();
// The keepers capture this event, so they have saved by now.
addEventListener("beforeunload", (event) => {
  if (store.refusal(PREFIX)) event.preventDefault();
});

export const keeperOf = (page: string) => new Keeper(new Shelf(store, page), entry);
export const stored = (key: string) => store.get(key);
export const storeAt = (key: string, value: string) => store.put(key, value);

export const wholeAddress = () => entry.address();
export const isAddressLong = () => entry.isLong();
export const writeAddress = (address: string, move: Json<Move>) => entry.write(address, read(move));
export const goBack = () => history.back();
export const opening = () => entry.opening();
export const notedSpots = () => entry.spots();
export const noteSpots = (spots: string) => entry.noteSpots(spots);
