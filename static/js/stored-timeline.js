// Stands in for timeline.js in a file that has every frame packed into it, and no server.
import { find } from "./page.js";

const texts = new Map(); // of the frames, by position; each is parsed only when it is wanted

export const outlines = new Map();

async function unpack() {
  const bytes = Uint8Array.from(atob(find("#frames").textContent), (byte) => byte.charCodeAt(0));
  const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  for (const [, position, text] of html.matchAll(/<template data-position="(.*?)">(.*?)<\/template>/gs)) texts.set(position, text);
  for (const [step, [end, stops]] of Object.entries(JSON.parse(html.match(/data-outlines='(.*?)'/)[1]))) {
    outlines.set(Number(step), { end, stops });
  }
}

const unpacked = unpack();

export function frameAt(position) {
  const innerHTML = texts.get(String(position));
  return innerHTML && {
    get children() {
      return Object.assign(document.createElement("template"), { innerHTML }).content.children;
    },
  };
}

export const fetchFrame = () => unpacked;
export const fetchBatch = fetchFrame;
