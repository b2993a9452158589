// The only script that Streamlit is given (by ui/component.py). It imports the rest from our server.

/** @import { Report } from "./types.js" */
/**
 * @template Data
 * @typedef {(given: { parentElement: Element, data: Data, setStateValue: Report }) =>
 *   (() => void) | void} Component
 *   Called again whenever the data or the theme changes. What it returns is called at its end.
 */

const LONGEST_WAIT = 15_000; // ms

/**
 * A browser remembers a failed import for good, so each attempt has a folder of its own.
 * @param {string} folder @param {string} name
 */
async function importUntilLoaded(folder, name) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await import(new URL(`${folder}/${attempt}/${name}`, document.baseURI).href);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error; // a failed request is a TypeError
      const wait = Math.min(250 * 2 ** attempt, LONGEST_WAIT);
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}

/**
 * The component that the module `name` exports. Calls reach it in order, once it has loaded.
 * @param {string} folder @param {string} name @returns {Component<unknown>}
 */
export function lazyComponent(folder, name) {
  // On the window, because Streamlit may run this script once for each element.
  /** @type {Record<string, Promise<{ default: Component<unknown> }>>} */
  const imports = Object(window);
  const key = `${folder}/${name}`;
  imports[key] ??= importUntilLoaded(folder, name);
  return (given) => {
    /** @type {(() => void) | void} */
    let end;
    imports[key].then((module) => {
      end = module.default(given);
    });
    return () => imports[key].then(() => end?.());
  };
}
