/** @import { Palette, Theme } from "./types.js" */

const CLASS_COLORS = 10; // further classes repeat them

/**
 * The palette's light or dark shades, whichever suit the text colour that `element` inherits.
 * @param {Element} element @param {Palette} palette @returns {Theme}
 */
export function readTheme(element, palette, scale = 1) {
  const style = getComputedStyle(element);
  const dark = Number(style.color.match(/\d+/g)?.[1]) > 128;
  /** @param {number} code */
  const color = (code) => (palette[code] ?? palette[code % CLASS_COLORS])[dark ? 1 : 0];
  return { dark, scale, color, paper: color(palette.paper), font: style.fontFamily };
}

/** No text is smaller, in pixels. @param {Theme} theme */
export const smallestText = ({ scale }) => 12 * scale;

/** Differs whenever the theme does. @param {Theme} theme */
export const themeKey = ({ dark, scale }) => `${dark} ${scale}`;
