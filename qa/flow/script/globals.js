// @ts-check
// The globals that flows use and goja lacks. The result is what the loop itself needs, taken before a flow can replace it.
(
  /**
   * @param {Record<string, any>} global
   * @param {(ms: number) => Promise<boolean>} startTimer
   */
  (global, startTimer) => {
    const { Buffer } = global;
    Buffer.isBuffer = (/** @type {unknown} */ value) => value instanceof Buffer;
    Buffer.byteLength = (/** @type {string} */ text, encoding = "utf8") => Buffer.from(text, encoding).length;

    /** @type {Set<number>} */
    const timers = new Set();
    let lastTimer = 0;
    global.setTimeout = (/** @type {Function} */ callback, ms = 0, /** @type {unknown[]} */ ...args) => {
      const id = ++lastTimer;
      timers.add(id);
      startTimer(ms).then((due) => timers.delete(id) && due && callback(...args));
      return id;
    };
    global.clearTimeout = (/** @type {number} */ id) => void timers.delete(id);
    global.queueMicrotask = (/** @type {() => void} */ callback) => void Promise.resolve().then(callback);

    /** @type {(value: any, seen: Map<object, unknown>) => any} */
    const clone = (value, seen) => {
      if (typeof value === "function") throw new TypeError("a function cannot be cloned");
      if (typeof value !== "object" || value === null) return value;
      if (seen.has(value)) return seen.get(value);
      if (value instanceof Date) return new Date(value);
      if (value instanceof RegExp) return new RegExp(value);
      if (value instanceof Uint8Array) return new Uint8Array(value);
      if (value instanceof Error) return new Error(value.message);
      /** @type {any} */
      const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
      seen.set(value, copy);
      if (value instanceof Map) value.forEach((item, key) => copy.set(clone(key, seen), clone(item, seen)));
      else if (value instanceof Set) value.forEach((item) => copy.add(clone(item, seen)));
      else for (const [key, item] of Object.entries(value)) copy[key] = clone(item, seen);
      return copy;
    };
    global.structuredClone = (/** @type {unknown} */ value) => clone(value, new Map());

    class AbortSignal {
      aborted = false;
      /** @type {unknown} */
      reason = undefined;
      /** @type {Set<Function>} */
      listeners = new Set();

      /** @param {string} type @param {Function} listener */
      addEventListener(type, listener) {
        if (type === "abort") this.listeners.add(listener);
      }

      /** @param {string} _type @param {Function} listener */
      removeEventListener(_type, listener) {
        this.listeners.delete(listener);
      }

      throwIfAborted() {
        if (this.aborted) throw this.reason;
      }

      /** @param {number} ms */
      static timeout(ms) {
        const controller = new AbortController();
        global.setTimeout(() => controller.abort(new Error(`timed out after ${ms}ms`)), ms);
        return controller.signal;
      }
    }

    class AbortController {
      signal = new AbortSignal();

      /** @param {unknown} reason */
      abort(reason = new Error("the operation was aborted")) {
        const { signal } = this;
        if (signal.aborted) return;
        Object.assign(signal, { aborted: true, reason });
        signal.listeners.forEach((listener) => listener({ type: "abort", target: signal }));
      }
    }
    Object.assign(global, { AbortSignal, AbortController });

    const all = Promise.all.bind(Promise);
    const { then } = Promise.prototype;
    return {
      Error,
      parse: JSON.parse,
      stringify: JSON.stringify,
      // With a frame of JavaScript below it, Go code is not cut into by promise reactions.
      enter: (/** @type {() => void} */ run) => run(),
      /** @type {(start: () => unknown, resolved: (value: unknown) => void, rejected: (reason: unknown) => void) => void} */
      settle: (start, resolved, rejected) => void then.call((async () => start())().then(resolved), undefined, rejected),
      /** @type {(values: unknown[], build: (settled: unknown[]) => unknown) => Promise<unknown>} */
      all: (values, build) => all(values).then(build),
    };
  }
);
