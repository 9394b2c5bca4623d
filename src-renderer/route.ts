import { computed, shallowRef, type WritableComputedRef } from "vue";
import { call } from "./api.ts";

/** Where the window is, with the view's own state. It lives in the address, so back and forward just work. */
export interface Route {
  page: string;
  id?: number;
  state: Record<string, unknown>;
}

const SAVE_MILLISECONDS = 300;

function read(): Route {
  const [path, state] = location.hash.slice(2).split("?");
  const [page, id] = path.split("/");
  try {
    return {
      page: page || "home",
      id: id ? Number(id) : undefined,
      state: state ? JSON.parse(decodeURIComponent(state)) : {},
    };
  } catch {
    return { page: "home", state: {} };
  }
}

export function addressOf(page: string, id?: number, state: Route["state"] = {}): string {
  const json = JSON.stringify(state);
  return `#/${page}${id === undefined ? "" : `/${id}`}${json === "{}" ? "" : `?${encodeURIComponent(json)}`}`;
}

export const route = shallowRef(read());

let saving: ReturnType<typeof setTimeout> | undefined;

export function readAddress(): void {
  route.value = read();
  clearTimeout(saving);
  saving = setTimeout(
    () => call("preferences.visit", { route: location.hash }).catch(() => undefined),
    SAVE_MILLISECONDS,
  );
}
addEventListener("hashchange", readAddress);

export function go(page: string, id?: number, state?: Route["state"]): void {
  location.hash = addressOf(page, id, state);
}

/** Back or forward, but never into another workspace. */
export function step(by: number): void {
  const url = navigation.entries()[(navigation.currentEntry?.index ?? 0) + by]?.url;
  if (url && new URL(url).search === location.search) history.go(by);
}

/** A part of the open view's state, as plain data. */
export function useViewState<T>(name: string, usual: T): WritableComputedRef<T> {
  const { page, id } = route.value;
  const isOpen = () => route.value.page === page && route.value.id === id;
  return computed({
    get: (last) => (isOpen() ? ((route.value.state[name] as T | undefined) ?? usual) : (last ?? usual)),
    set: (value) => {
      if (!isOpen()) return;
      const changed = JSON.stringify(value) === JSON.stringify(usual) ? undefined : value;
      history.replaceState(null, "", addressOf(page, id, { ...route.value.state, [name]: changed }));
      readAddress();
    },
  });
}

/** Loads the page again, so that nothing of one workspace is left in the next. */
export function switchWorkspace(path: string): void {
  const query = new URLSearchParams(location.search);
  query.set("workspace", path);
  location.assign(`${location.pathname}?${query}`);
}
