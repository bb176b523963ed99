// Runs inside QuickJS. It defines the script API on top of `host`, runs the script, and returns how that ended, as JSON.
// oxlint-disable-next-line no-unused-expressions -- the worker takes the value of this file
(host, names, before, script, params, declareShared) => {
  const { parse, stringify } = JSON;
  const lineOf = (error) => Number(/script\.js:(\d+)/.exec(error?.stack ?? '')?.[1]) || undefined;

  function plain(_key, value) {
    if (value instanceof RegExp)
      throw new TypeError('A regular expression cannot be passed. Use a string, or filter what findAll gives.');
    if (value instanceof Set || value instanceof Map) return [...value];
    if (value instanceof Error || typeof value === 'bigint') return String(value);
    return value;
  }

  // The host reads this on its main thread.
  function packed(message) {
    const json = stringify(message, plain);
    if (json.length > 4e6) throw new RangeError('A value of more than 4 million characters cannot be passed on.');
    return json;
  }

  function call(name, ...args) {
    const reply = parse(host(packed({ name, args, line: lineOf(new Error()), statement: globalThis.$at })));
    if (reply.error) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    return reply.value;
  }

  let checkSaw;

  function holds(check, item, index, patient) {
    call('$check', patient);
    try {
      do {
        try {
          const value = check(item, index);
          if (Array.isArray(value) ? value.length > 0 : value) return true;
        } catch (error) {
          if (error?.code !== 'not-found') throw inPart('its check', error);
        }
      } while (call('$again'));
      return false;
    } finally {
      checkSaw = call('$checked');
    }
  }

  function each(items, body, { key = (item) => item, check } = {}) {
    if (typeof items?.[Symbol.iterator] !== 'function' || typeof items === 'string' || typeof body !== 'function') {
      throw new TypeError('each takes a list of items and a function.');
    }
    const position = call('$position');
    const source = { body: String(body), check: check ? String(check) : undefined };
    let current = '';
    let findsKnownItem = () => true;
    try {
      Array.from(items).forEach((item, index) => {
        current = '';
        const id = typeof key === 'function' ? key(item, index) : item[key];
        const { ticket, todo, label, isUnknown } = call('$item', id, item, source);
        current = label;
        if (todo === 'skip') findsKnownItem = () => holds(check, item, index, false);
        else if (todo === 'check' && holds(check, item, index, isUnknown)) call('$passed', ticket, false);
        else if (isUnknown && !findsKnownItem()) call('$blind');
        else {
          const alreadyHeld = todo === 'run' && Boolean(check) && holds(check, item, index, false);
          work(
            ticket,
            () => body(item, index),
            () => !check || holds(check, item, index, true),
          );
          call('$passed', ticket, alreadyHeld);
        }
      });
    } catch (error) {
      call('$rewind', position);
      if (current && error instanceof Error) error.message = `Item ${current}: ${error.message}`;
      throw error;
    }
  }

  function work(ticket, body, isDone) {
    call('$started', ticket);
    let hasRun = false;
    try {
      body();
      hasRun = true;
      if (isDone()) return;
      const message = `Its body ran, but its check did not hold. The check saw: ${checkSaw || 'nothing'}`;
      throw Object.assign(new Error(message), { code: 'item-check' });
    } catch (error) {
      call('$broke', ticket);
      throw hasRun ? error : inPart('its body', error);
    }
  }

  function inPart(part, error) {
    if (error instanceof Error) error.message = `In ${part}: ${error.message}`;
    return error;
  }

  globalThis.files = {};
  for (const name of parse(names)) {
    const [outer, inner] = name.split('.');
    (inner ? globalThis[outer] : globalThis)[inner ?? outer] = (...args) => call(name, ...args);
  }
  const { log } = globalThis;
  Object.assign(globalThis, {
    each,
    $await: (value) => value,
    // The script sets it before each top-level statement.
    $at: 0,
    before: parse(before),
    console: { log, info: log, warn: log, error: log },
  });

  try {
    if (parse(params)) {
      globalThis.params = Object.freeze(parse(params));
      declareShared();
    }
    const value = script();
    return packed({ type: 'returned', value: typeof value === 'function' ? value() : value });
  } catch (error) {
    const own = error instanceof Error && error.name !== 'Error' ? `${error.name}: ` : '';
    // QuickJS throws null when it has no memory left even for an error.
    const message = error === null ? 'out of memory' : `${own}${error?.message ?? stringify(error)}`.slice(0, 10_000);
    const code = typeof error?.code === 'string' ? error.code : undefined;
    return stringify({ type: 'threw', error: { message, code, line: lineOf(error), statement: globalThis.$at } });
  }
};
