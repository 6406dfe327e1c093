// What a link cannot hold stays in this browser. When room runs out, the oldest item goes.
const PREFIX = "dropwell:";
const ORDER = `${PREFIX}order`;
const MOST_ITEMS = 200;
const LONGEST_WORTH_ROOM = 1024 * 1024; // the server refuses a longer text, so no draft goes for one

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

/** Returns whether the text could be stored. If not, everything else is as it was. */
export function keep(key, text, { isForGood = false } = {}) {
  const name = nameOf(key);
  const own = isForGood ? [] : [name]; // only what is in the order is ever evicted
  const evicted = new Map();
  try {
    const others = JSON.parse(localStorage.getItem(ORDER) ?? "[]").filter((other) => other !== name);
    const evictOldest = () => {
      const oldest = others.shift();
      evicted.set(oldest, localStorage.getItem(oldest));
      localStorage.removeItem(oldest);
    };
    const order = localStorage.getItem(ORDER);
    while (!(fits(ORDER, JSON.stringify([...others, ...own])) && fits(name, text))) {
      if (!others.length || text.length > LONGEST_WORTH_ROOM) {
        for (const [other, its] of [[ORDER, order], ...evicted]) if (its !== null) fits(other, its);
        return false;
      }
      evictOldest();
    }
    while (others.length >= MOST_ITEMS) evictOldest();
    return fits(ORDER, JSON.stringify([...others, ...own]));
  } catch {
    return false; // storage is switched off
  }
}

function fits(name, text) {
  try {
    localStorage.setItem(name, text);
    return true;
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
