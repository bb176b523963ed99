// Runs inside QuickJS. It defines the script API on top of `host`, runs the script, and returns how that ended, as JSON.
// oxlint-disable-next-line no-unused-expressions -- the worker takes the value of this file
(host, names, before, script) => {
  const { parse, stringify } = JSON;
  const lineOf = (error) => Number(/script\.js:(\d+)/.exec(error?.stack ?? '')?.[1]) || undefined;

  function plain(_key, value) {
    if (value instanceof RegExp)
      throw new TypeError('A regular expression cannot be passed. Use a string, or filter what findAll gives.');
    if (value instanceof Set || value instanceof Map) return [...value];
    if (value instanceof Error || typeof value === 'bigint') return String(value);
    return value;
  }

  function call(name, ...args) {
    const reply = parse(host(stringify({ name, args, line: lineOf(new Error()) }, plain)));
    if (reply.error) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    return reply.value;
  }

  function holds(check, item, index, patient) {
    call('$check', patient);
    try {
      do {
        try {
          const value = check(item, index);
          if (Array.isArray(value) ? value.length > 0 : value) return true;
        } catch (error) {
          if (error?.code !== 'not-found') throw error;
        }
      } while (call('$again'));
      return false;
    } finally {
      call('$checked');
    }
  }

  function each(items, body, { key = (item) => item, check } = {}) {
    if (typeof items?.[Symbol.iterator] !== 'function' || typeof items === 'string' || typeof body !== 'function') {
      throw new TypeError('each takes a list of items and a function.');
    }
    Array.from(items).forEach((item, index) => {
      const id = typeof key === 'function' ? key(item, index) : item[key];
      const { ticket, todo, label } = call('$item', id, item, check ? String(check) : null);
      if (todo === 'skip') return;
      if (todo === 'check' && holds(check, item, index, true)) return call('$passed', ticket, false);
      const alreadyHeld = todo === 'run' && check !== undefined && holds(check, item, index, false);
      call('$started', ticket);
      try {
        body(item, index);
        if (check && !holds(check, item, index, true))
          throw Object.assign(new Error('Its check did not hold.'), { code: 'item-check' });
      } catch (error) {
        call('$broke', ticket);
        if (error instanceof Error) error.message = `Item ${label}: ${error.message}`;
        throw error;
      }
      call('$passed', ticket, alreadyHeld);
    });
  }

  globalThis.files = {};
  for (const name of parse(names)) {
    const [outer, inner] = name.split('.');
    (inner ? globalThis[outer] : globalThis)[inner ?? outer] = (...args) => call(name, ...args);
  }
  const { log } = globalThis;
  Object.assign(globalThis, { each, before: parse(before), console: { log, info: log, warn: log, error: log } });

  try {
    const value = script();
    return stringify({ type: 'returned', value: typeof value === 'function' ? value() : value }, plain);
  } catch (error) {
    const own = error instanceof Error && error.name !== 'Error' ? `${error.name}: ` : '';
    // QuickJS throws null when it has no memory left even for an error.
    const message = error === null ? 'out of memory' : `${own}${error?.message ?? stringify(error)}`;
    const code = typeof error?.code === 'string' ? error.code : undefined;
    return stringify({ type: 'threw', error: { message, code, line: lineOf(error) } });
  }
};
