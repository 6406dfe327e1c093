// A game's program stays in this browser for good. Each tab goes on with its own version, and the
// versions of all tabs are in one list, with the one that was saved last at its end.
import { inThisTab, keep, recall } from "./storage.js";

export class KeptSource {
  constructor(game) {
    this.key = `source:${game}`;
    this.own = JSON.parse(inThisTab(this.key)) ?? this.versions.at(-1);
  }

  get versions() {
    return JSON.parse(recall(this.key)) ?? [];
  }

  /** One that another tab has written. */
  get other() {
    return this.versions.findLast(({ source }) => source !== this.own?.source);
  }

  /** Puts a version in the place of this tab's own. Returns whether it will outlive the tab. */
  save(version) {
    const replaced = [this.own?.source, version.source];
    const isKept = this.store([...this.versions.filter(({ source }) => !replaced.includes(source)), version]);
    inThisTab(this.key, "null"); // in case the new text does not fit
    inThisTab(this.key, JSON.stringify((this.own = version)));
    return isKept;
  }

  discard(version) {
    this.store(this.versions.filter(({ source }) => source !== version.source));
  }

  store(versions) {
    return keep(this.key, JSON.stringify(versions), { isForGood: true });
  }
}
