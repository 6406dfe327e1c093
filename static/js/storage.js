// What a link cannot hold stays in this browser. When room runs out, the oldest item goes.
const PREFIX = "dropwell:";
const ORDER = `${PREFIX}order`;
const MOST_ITEMS = 200;

// Keys hold links, which can be thousands of characters long.
export function nameOf(key) {
  const bytes = new TextEncoder().encode(key);
  const hash = bytes.reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 1099511628211n), 0n);
  return PREFIX + hash.toString(36);
}

export function recall(key) {
  try {
    return localStorage.getItem(nameOf(key));
  } catch {
    return null; // storage is switched off
  }
}

export function forget(key) {
  if (recall(key) !== null) localStorage.removeItem(nameOf(key));
}

/** Returns whether the text could be stored. */
export function keep(key, text) {
  const name = nameOf(key);
  try {
    const others = JSON.parse(localStorage.getItem(ORDER) ?? "[]").filter((other) => other !== name);
    for (;;) {
      try {
        localStorage.setItem(name, text);
        localStorage.setItem(ORDER, JSON.stringify([...others, name]));
        if (others.length < MOST_ITEMS) return true;
      } catch {
        if (!others.length) return false;
      }
      localStorage.removeItem(others.shift());
    }
  } catch {
    return false;
  }
}

/** What belongs to this tab alone. Without a `text`, it gives what is kept, or null. */
export function inThisTab(key, text) {
  try {
    return text === undefined ? sessionStorage.getItem(nameOf(key)) : sessionStorage.setItem(nameOf(key), text);
  } catch {
    return null; // storage is switched off, or full
  }
}
