import { Agent, errors, request } from "undici";
import { InputError } from "../../common/errors.ts";
import { startOf } from "../../../src-shared/wording.ts";

export interface Connection {
  /** Without a closing slash or `/v1`. */
  addresses: string[];
  /** The model's name, for servers that have several. */
  name: string | undefined;
  key: string | undefined;
  keyVariable: string;
  /** Requests at once, to each address. */
  concurrency: number;
  /** Seconds for one attempt. */
  timeout: number;
  retries: number;
}

/** An answer that asking again would not change. */
export class Refusal extends InputError {
  status = 0;
}

/** No address answered, however often it was asked. */
export class Outage extends Error {}

interface Server {
  address: string;
  busy: number;
  /** In a row. */
  failures: number;
  failedAt: number;
  restsUntil: number;
}

/** Requests that start alike share a lane, which keeps to the server that has their start cached. */
export interface Lane {
  signal: AbortSignal;
  server?: Server;
  /** Needs no turn on the model, as with tokenizing. */
  isLight?: boolean;
}

interface Setback {
  problem: string;
  retryAfter?: string;
  isBusy?: boolean;
}

const PASSING_STATUSES = [408, 429, 500, 502, 503, 504, 529];
const FIRST_REST = 250;
const LONGEST_REST = 60_000;

/** It follows no redirect, so texts go only where the user sent them. */
const dispatcher = new Agent({ maxResponseSize: 16e6 });

function restAfter(failures: number, retryAfter: Setback["retryAfter"]): number {
  const asked = retryAfter ? Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now() : 0;
  return Math.min(LONGEST_REST, Math.max(asked || 0, FIRST_REST * 2 ** (failures - 1) * (0.75 + Math.random() / 2)));
}

/** Servers of one model. A request goes to the least busy, and to another while one fails. */
export class ServerPool {
  readonly connection: Connection;
  /** Told when a server starts to fail. */
  onSetback: (problem: string) => void = () => undefined;
  readonly #servers: Server[];
  readonly #waiting = new Set<() => void>();

  constructor(connection: Connection) {
    this.connection = connection;
    this.#servers = connection.addresses.map((address) => ({
      address,
      busy: 0,
      failures: 0,
      failedAt: 0,
      restsUntil: 0,
    }));
  }

  /** POSTs the JSON, or GETs where there is none. */
  async send(path: string, body: string | undefined, lane: Lane): Promise<unknown> {
    const { retries } = this.connection;
    for (let faults = 0; ;) {
      const server = (lane.server = await this.#take(lane));
      const started = performance.now();
      try {
        const outcome = await this.#attempt(server.address + path, body, lane.signal);
        if ("reply" in outcome) {
          server.failures = 0;
          return outcome.reply;
        }
        // Requests that were under way together met the same fault.
        if (started > server.failedAt) server.failures++;
        this.#rest(server, outcome);
        // A server that is only busy is at fault just when it answers nobody.
        if (!outcome.isBusy) faults++;
        if (faults > retries * this.#servers.length || this.#servers.every(({ failures }) => failures > retries))
          throw new Outage(`${outcome.problem} Answers so far are saved: run the command again to go on.`);
      } finally {
        server.busy--;
        this.#waiting.values().next().value?.();
      }
    }
  }

  /** A server may quote the key back, and what it says is stored. */
  withoutKey(said: string): string {
    const { key } = this.connection;
    return startOf(key ? said.replaceAll(key, "[key]") : said, 300);
  }

  #rest(server: Server, { problem, retryAfter }: Setback): void {
    if (server.failures === 2 && this.#servers.length > 1) this.onSetback(problem);
    server.failedAt = performance.now();
    server.restsUntil = Math.max(server.restsUntil, server.failedAt + restAfter(server.failures, retryAfter));
    // Each must set its timer anew.
    for (const wake of this.#waiting) wake();
  }

  async #take({ signal, server: last, isLight }: Lane): Promise<Server> {
    const room = ({ failures }: Server) => (failures > 0 ? 1 : isLight ? Infinity : this.connection.concurrency);
    for (;;) {
      signal.throwIfAborted();
      const now = performance.now();
      const free = this.#servers.filter((server) => server.restsUntil <= now && server.busy < room(server));
      const server = free.find((each) => each === last) ?? free.sort((first, second) => first.busy - second.busy).at(0);
      if (server) {
        server.busy++;
        // One that has come back has room for more.
        if (free.length > 1 || server.busy < room(server)) this.#waiting.values().next().value?.();
        return server;
      }
      const rests = this.#servers.map(({ restsUntil }) => restsUntil - now).filter((rest) => rest > 0);
      await this.#wait(Math.min(LONGEST_REST, ...rests), signal);
    }
  }

  #wait(milliseconds: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, milliseconds);
      signal.addEventListener("abort", wake);
      this.#waiting.add(wake);
    });
  }

  async #attempt(url: string, body: string | undefined, signal: AbortSignal): Promise<{ reply: unknown } | Setback> {
    const { key, keyVariable, timeout } = this.connection;
    let answer;
    try {
      const {
        statusCode,
        headers,
        body: stream,
      } = await request(url, {
        method: body === undefined ? "GET" : "POST",
        body,
        headers: { "Content-Type": "application/json", Authorization: key && `Bearer ${key}` },
        headersTimeout: timeout * 1000,
        bodyTimeout: timeout * 1000,
        signal,
        dispatcher,
      });
      answer = { status: statusCode, retryAfter: headers["retry-after"]?.toString(), text: await stream.text() };
    } catch (error) {
      signal.throwIfAborted();
      const isLate = error instanceof errors.HeadersTimeoutError || error instanceof errors.BodyTimeoutError;
      return { problem: isLate ? `${url} gave no answer in ${timeout} s. Raise --timeout.` : `Cannot reach ${url}.` };
    }
    const { status, retryAfter, text } = answer;
    if (status < 300) {
      try {
        return { reply: JSON.parse(text) };
      } catch {
        throw Object.assign(new Refusal(`The answer of ${url} is not JSON. Check the address.`), { status });
      }
    }
    const problem = `${url} answered ${status} (${this.withoutKey(text)}).`;
    if (PASSING_STATUSES.includes(status)) return { problem, retryAfter, isBusy: status === 429 };
    const remedy = [401, 403].includes(status)
      ? `Put its key in ${keyVariable}.`
      : "Check the address, and name the model after it, as in http://host:8000#name.";
    throw Object.assign(new Refusal(`${problem} ${remedy}`), { status });
  }
}
