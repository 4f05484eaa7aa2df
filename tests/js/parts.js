// What the unit tests put in place of a browser's storage and of the server.

export class MemoryStorage {
  items = new Map();
  isFull = false;

  get length() {
    return this.items.size;
  }
  key(i) {
    return [...this.items.keys()][i];
  }
  getItem(key) {
    return this.items.get(key) ?? null;
  }
  setItem(key, value) {
    if (this.isFull) throw new Error("QuotaExceededError");
    this.items.set(key, value);
  }
  removeItem(key) {
    this.items.delete(key);
  }
  copy() {
    return Object.assign(new MemoryStorage(), { items: new Map(this.items) });
  }
}

export class Server {
  /** The batches that it has stored, each once, in order. */
  stored = [];
  /** Gives the status with which a request fails, if it does. */
  fails = () => undefined;

  call = async (method, path, data) => {
    await new Promise(setImmediate);
    const status = this.fails({ method, path, ...data });
    if (status !== undefined) {
      throw Object.assign(new Error(`status ${status}`), {
        status,
        passing: [0, 401, 429].includes(status) || status >= 500,
      });
    }
    if (data && !this.stored.includes(data.batch)) this.stored.push(data.batch);
    return { batch: data?.batch };
  };
}

export const described = { corpus: "1", corpusName: "News", title: "A title", page: "/corpora/1/review/" };

/** Seeded whole numbers below a limit. */
export function dice(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}
