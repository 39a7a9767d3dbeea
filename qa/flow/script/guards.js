// @ts-check
// Turns what JavaScript would pass over in silence into an error, where that silence could make a check hold.
(
  /**
   * @param {(error: unknown) => void} caught Gets every error on its way to a catch or a rejection handler.
   * @param {(text: string) => void} found Gets each text in which a search found a whole phrase.
   * @param {() => void} raced Is called when promises compete, so that the losers may stay pending.
   * @param {() => void} sawNothing
   * @param {(word: string, names: string[]) => string} slipOf
   */
  (caught, found, raced, sawNothing, slipOf) => {
    const PHRASE_LENGTH = 8;

    /** @type {(owner: any, name: string, wrap: (original: Function) => (this: any, ...args: any[]) => unknown) => void} */
    const replace = (owner, name, wrap) => {
      Object.defineProperty(owner, name, { value: wrap(owner[name]), writable: true, configurable: true });
    };

    for (const name of ["includes", "startsWith", "endsWith", "indexOf", "lastIndexOf", "match", "matchAll", "search"]) {
      replace(String.prototype, name, (original) => function (sought, position) {
        if (sought === undefined || sought === null) throw new TypeError(`${name} was given ${sought} to look for`);
        if (Array.isArray(sought) ? sought.length !== 1 : String(sought) === "[object Object]" && typeof sought === "object") {
          throw new TypeError(`${name} was given a list or a map to look for in a text: look for each text by itself`);
        }
        const result = original.call(this, sought, position);
        if (result === true && sought.length >= PHRASE_LENGTH) found(String(this));
        return result;
      });
    }
    // A cursor at the end of a log was taken too late.
    replace(String.prototype, "slice", (original) => function (start, end) {
      if (end === undefined && start > 0 && start === this.length) sawNothing();
      return original.call(this, start, end);
    });
    replace(RegExp.prototype, "test", (original) => function (text) {
      const result = original.call(this, text);
      if (result && /[a-z ]{8}/i.exec(this.source)) found(String(text));
      return result;
    });
    // With no pattern it would match every text.
    replace(globalThis, "RegExp", (original) =>
      Object.assign(function (/** @type {unknown[]} */ ...args) {
        if (args.length > 0 && args[0] === undefined) throw new TypeError("RegExp was given undefined as its pattern");
        return Reflect.construct(original, args);
      }, { prototype: original.prototype, escape: Reflect.get(original, "escape") }));

    for (const name of ["keys", "values", "entries"]) {
      replace(Object, name, (original) => (owner) => {
        if (owner instanceof Set || owner instanceof Map) throw new TypeError(`Object.${name} finds nothing in a Set or a Map: use its has or ${name} method`);
        return original(owner);
      });
    }

    /** @param {unknown} value */
    const refuseUncalled = (value) => {
      if (typeof value === "function" && [String.prototype, Array.prototype, RegExp.prototype].some((owner) => isMethodOf(owner, value))) {
        throw new TypeError("a method is tested, which always counts as true: call it");
      }
      return value;
    };
    /** @type {(owner: object, value: unknown) => boolean} */
    const isMethodOf = (owner, value) => Object.values(Object.getOwnPropertyDescriptors(owner)).some((property) => property.value === value);

    for (const name of ["some", "every", "filter", "find", "findLast", "findIndex", "findLastIndex"]) {
      replace(Array.prototype, name, (original) => function (predicate, self) {
        if (name === "every" && this.length === 0) sawNothing();
        if (typeof predicate !== "function") return original.call(this, predicate);
        return original.call(this, (/** @type {unknown} */ item, /** @type {number} */ index, /** @type {unknown} */ list) => {
          const result = predicate.call(self, item, index, list);
          if (result instanceof Promise) throw new TypeError(`the function given to ${name} returns a promise, which always counts as true`);
          return refuseUncalled(result);
        });
      });
    }

    // The engine's own recurses outside its limit on calls, so a list that holds itself would end the process.
    /** @type {(list: unknown[], depth: number, into: unknown[]) => unknown[]} */
    const flatten = (list, depth, into) => {
      list.forEach((item) => (depth >= 1 && Array.isArray(item) ? flatten(item, depth - 1, into) : into.push(item)));
      return into;
    };
    replace(Array.prototype, "flat", () => function (depth = 1) {
      return flatten(this, depth, []);
    });

    // Text that is not JSON is a fact about the text. Its code tells that error from a mistake in the script.
    replace(JSON, "parse", (original) => (text, reviver) => {
      try {
        return original(text, reviver);
      } catch (error) {
        throw error instanceof SyntaxError && typeof text === "string" ? Object.assign(error, { code: "ERR_INVALID_JSON" }) : error;
      }
    });

    replace(Promise.prototype, "then", (original) => function (resolved, rejected) {
      if (typeof rejected !== "function") return original.call(this, resolved, rejected);
      return original.call(this, resolved, (/** @type {unknown} */ error) => (caught(error), rejected(error)));
    });
    for (const name of ["race", "any"]) {
      replace(Promise, name, (original) => function (promises) {
        raced();
        return original.call(this, promises);
      });
    }

    const engineErrors = [TypeError, ReferenceError, SyntaxError, RangeError];
    const NativePromise = Promise;
    const shapes = new WeakSet();
    /** @type {(left: unknown, right: unknown) => void} */
    const refuseWholeWithText = (left, right) => {
      for (const [whole, text] of [[left, right], [right, left]]) {
        if (typeof text === "string" && whole instanceof Object && shapes.has(Object.getPrototypeOf(whole))) {
          throw new TypeError("a whole message or conversation is compared with a text: compare one of its fields");
        }
      }
    };
    const equal = (/** @type {unknown} */ left, /** @type {unknown} */ right) => (refuseWholeWithText(left, right), left === right);
    return {
      isMistake: (/** @type {any} */ error) => engineErrors.some((kind) => error instanceof kind) && error.code === undefined,
      // Both await and then read a promise's constructor, and nothing else has reason to.
      watch: (/** @type {object} */ promise, /** @type {() => void} */ awaited) =>
        Object.defineProperty(promise, "constructor", { get: () => (awaited(), NativePromise) }),
      /** @type {(what: string, fields: string[], hint: (key: string) => string) => object} */
      closedShape: (what, fields, hint) => {
        const known = new Set([...fields, "then", "toJSON"]);
        const shape = new Proxy({}, {
          get(target, key, receiver) {
            if (typeof key === "symbol" || key in target || known.has(key)) return Reflect.get(target, key, receiver);
            throw new TypeError(`${what} has no field "${key}"${hint(key)}`);
          },
        });
        shapes.add(shape);
        return shape;
      },
      // What rewritten expressions call.
      rewritten: {
        caught: (/** @type {unknown} */ error) => (caught(error), error),
        operand(/** @type {unknown} */ value, /** @type {boolean} */ isCall) {
          if (value instanceof NativePromise) throw new TypeError("a promise is tested, which always counts as true: await it");
          if (isCall && Array.isArray(value) && value.length === 0) throw new TypeError("an empty list is tested, which counts as true: test its length");
          return refuseUncalled(value);
        },
        field(/** @type {unknown} */ owner, /** @type {string} */ key, /** @type {boolean} */ isForbidding) {
          if (!(owner instanceof Object) || key in owner || shapes.has(Object.getPrototypeOf(owner))) return;
          const meant = slipOf(key, Object.keys(owner));
          if (meant) throw new TypeError(`there is no field "${key}"; did you mean "${meant}"?`);
          if (isForbidding) sawNothing();
        },
        // A field that a closed shape lacks is known to be absent, and two absent fields are equal.
        same(/** @type {unknown} */ left, /** @type {unknown} */ right, /** @type {unknown[]} */ ...owners) {
          const known = owners.length === 2 && owners.every((owner) => shapes.has(Object.getPrototypeOf(owner)));
          if (left === undefined && right === undefined && !known) throw new TypeError("both sides of a comparison are undefined");
          return equal(left, right);
        },
        equal,
        number(/** @type {unknown} */ value) {
          if (Number.isNaN(value)) throw new TypeError("NaN is compared, which is neither more nor less than anything");
          return value;
        },
        differ: (/** @type {unknown} */ left, /** @type {unknown} */ right) => !equal(left, right),
      },
    };
  }
);
