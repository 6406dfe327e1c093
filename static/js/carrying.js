// A program travels to its page in this tab's storage, and waits there until it has been answered.
import { find, warn } from "./page.js";

const WAITING = "dropwell:program";

export const isProgram = (file) => /\.(c|zip)$/i.test(file.name);

/** `fields` are those that name the game. */
export function carry(file, fields, go = () => location.assign(find("#anywhere").dataset.programs)) {
  const reader = new FileReader();
  reader.onerror = () => warn(`${file.name} cannot be read.`);
  reader.onload = () => {
    try {
      sessionStorage.setItem(WAITING, JSON.stringify({ name: file.name, data: reader.result.split(",")[1] ?? "", fields }));
    } catch {
      return warn("This browser cannot store the file. Open it on the page for writing your program.");
    }
    go();
  };
  reader.readAsDataURL(file);
}

export function carried() {
  try {
    const { name, data, fields } = JSON.parse(sessionStorage.getItem(WAITING));
    return { file: new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name), fields };
  } catch {
    return null; // nothing waits, or storage is switched off
  }
}

export function putDown() {
  if (carried()) sessionStorage.removeItem(WAITING);
}
