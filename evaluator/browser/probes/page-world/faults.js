// Reports exceptions, rejections and console errors, whatever the page does to silence them.

function printable(value) {
  try {
    if (value instanceof Error) return `${value.name}: ${value.message}`;
    if (value === null || typeof value !== "object") return String(value);
    return typeof value.message === "string" ? value.message : stringify(value);
  } catch {
    return "[object]";
  }
}

/** Fills in `%s` and the like, as the console would. */
function formatted(first, ...rest) {
  const head =
    typeof first === "string"
      ? first.replace(/%[sdifoOc]/g, (token) => {
          if (!rest.length) return token;
          const value = rest.shift();
          return token === "%c" ? "" : printable(value);
        })
      : printable(first);
  return [head, ...rest.map(printable)].join(" ");
}

let isSilent = false;
answers.fallSilent = () => (isSilent = true);

function reportFault(kind, text, stack) {
  if (isSilent) return;
  const fault = { kind, text: text.slice(0, 2000), stack: String(stack ?? "").slice(0, 4000), document: location.href };
  sendToEvaluator?.(stringify(fault));
}

// Being the first listeners, these run before the page can cancel the event or stop it.
apply(listen, window, [
  "error",
  (event) => {
    if (!(event instanceof ErrorEvent)) return;
    const place = event.filename ? `    at ${event.filename}:${event.lineno}:${event.colno}` : "";
    const stack = /\n\s+at /.test(event.error?.stack ?? "") ? event.error.stack : place;
    reportFault("exception", event.error == null ? event.message : printable(event.error), stack);
  },
  true,
]);
apply(listen, window, [
  "unhandledrejection",
  (/** @type {PromiseRejectionEvent} */ event) =>
    reportFault("rejection", printable(event.reason), event.reason?.stack),
  true,
]);

let loggingDepth = 0;

/** A replacement often calls the function that it replaced, so only the outermost call is reported. */
function overheard(log, kind) {
  if (typeof log !== "function") return log;
  return new Proxy(log, {
    apply(target, self, args) {
      if (loggingDepth === 0) {
        const text = formatted(...args);
        const error = args.find((value) => value instanceof Error) ?? new Error();
        // Svelte and Vue tell of hydration faults in warnings. No other warning is of interest.
        if (kind === "console" || /hydrat/i.test(text)) reportFault(kind, text, error.stack);
      }
      loggingDepth += 1;
      try {
        return apply(target, self, args);
      } finally {
        loggingDepth -= 1;
      }
    },
  });
}

/** Passes the present value of a property, and each that is assigned to it later, through `adopt`. */
function guard(owner, name, adopt) {
  let current = adopt(owner[name]);
  Reflect.defineProperty(owner, name, {
    configurable: true,
    enumerable: true,
    get: () => current,
    set: (value) => {
      current = adopt(value);
    },
  });
}

function guardConsole(replacement) {
  if (Object(replacement) !== replacement) return replacement;
  for (const [name, kind] of [
    ["error", "console"],
    ["warn", "warning"],
  ]) {
    if (!Object.getOwnPropertyDescriptor(replacement, name)?.get)
      guard(replacement, name, (log) => overheard(log, kind));
  }
  return replacement;
}

guard(window, "console", guardConsole);
// Defining a property anew removes its guard, so the guard is put back.
for (const name of ["defineProperty", "defineProperties"]) {
  intercept(Object, name, (original, self, args) => {
    const result = apply(original, self, args);
    if (args[0] === window.console) guardConsole(args[0]);
    return result;
  });
}
