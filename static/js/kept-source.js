// A game's program stays in this browser, with its earlier versions. There are two lists, so that
// typing, which writes only to the first, can never push out a program that was replaced.
import { inThisTab, keep, recall } from "./storage.js";

const MOST_IN_USE = 10;
const MOST_REPLACED = 20;
const MOST_REPLACED_CHARACTERS = 1_000_000;

const listAt = (key) => JSON.parse(recall(key)) ?? [];
const store = (key, versions) => keep(key, JSON.stringify(versions), { isForGood: true });

/** A version has a `source`, its `others` files, and a `time`. One that finished a step has `step`. */
export class KeptSource {
  constructor(game) {
    this.inUseKey = `source:${game}`; // Each tab's version is here, and the last one saved is last.
    this.earlierKey = `earlier-sources:${game}`;
    this.own = JSON.parse(inThisTab(this.inUseKey)) ?? listAt(this.inUseKey).at(-1);
  }

  /** Returns every version but this tab's own, newest first. */
  get others() {
    const ofOtherTabs = listAt(this.inUseKey).map((version) => ({ ...version, isFromAnotherTab: true }));
    const versions = [...listAt(this.earlierKey), ...ofOtherTabs].filter(({ source }) => source !== this.own?.source);
    const isFirstOfItsText = (version) => versions.find(({ source }) => source === version.source) === version;
    return versions.filter(isFirstOfItsText).sort((one, other) => (other.time ?? 0) - (one.time ?? 0));
  }

  /** Puts a version in the place of this tab's own. Returns whether it will outlive the tab. */
  save({ source, others }) {
    const version = { source, others, time: Date.now() };
    const rest = listAt(this.inUseKey).filter((each) => ![this.own?.source, source].includes(each.source));
    const isKept = store(this.inUseKey, [...rest, version].slice(-MOST_IN_USE));
    inThisTab(this.inUseKey, "null"); // The new text may not fit, and the old one must not come back.
    inThisTab(this.inUseKey, JSON.stringify((this.own = version)));
    return isKept;
  }

  /** Stores this tab's version again, if another tab that shared it has gone on from there. */
  holdOwn() {
    const versions = listAt(this.inUseKey);
    if (this.own && versions.every(({ source }) => source !== this.own.source)) store(this.inUseKey, [this.own, ...versions]);
  }

  /** Keeps this tab's version, which is about to be replaced. */
  setAside() {
    if (!this.own?.source.trim()) return;
    const earlier = listAt(this.earlierKey);
    const replaced = earlier.filter(({ step, source }) => !step && source !== this.own.source);
    const isTooMuch = () => replaced.length >= MOST_REPLACED || JSON.stringify(replaced).length > MOST_REPLACED_CHARACTERS;
    while (isTooMuch()) replaced.shift();
    const versions = [...earlier.filter(({ step }) => step), ...replaced, { ...this.own, time: Date.now() }];
    // With no room there, it stays in the other list, where the next save now leaves it alone.
    if (!store(this.earlierKey, versions)) this.own = undefined;
  }

  /** Keeps a version as the last that finished a step. */
  noteFinished(step, { source, others }) {
    const rest = listAt(this.earlierKey).filter((version) => version.step !== step);
    store(this.earlierKey, [{ source, others, step, time: Date.now() }, ...rest]);
  }
}
