/** Class names in little room, cut so that they can still be told apart. */

import { abbreviate } from "./abbreviate";

const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

const family = getComputedStyle(document.body).getPropertyValue("--jp-ui-font-family");

/** In pixels, in the page's font. */
export function textWidth(text: string, fontSize = 13): number {
  pen.font = `${fontSize}px ${family || "system-ui"}`;
  return pen.measureText(text).width;
}

export function longest(texts: string[]): string {
  return texts.reduce((found, text) => (text.length > found.length ? text : found), "");
}

/** Each name in about this many pixels. */
export function fitNames(names: string[], width: number, fontSize = 13): string[] {
  if (textWidth(longest(names), fontSize) <= width) return names;
  const sample = names.slice(0, 50).join("");
  const size = Math.floor((0.95 * width * sample.length) / textWidth(sample, fontSize));
  const fits = (name: string) => name.length < 1.3 * size && textWidth(name, fontSize) <= width;
  return abbreviate(names, size).map((cut, at) => {
    const name = names[at] as string;
    return cut !== name && fits(name) ? name : cut;
  });
}
