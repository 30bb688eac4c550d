import { count } from "../../../support/text.ts";

/** A part of the document that can do without some of its items. */
export interface Section {
  /** The most important first. */
  items: string[];
  /** What an item is called, in the singular. */
  noun: string;
  /** The section with the items that fit, and without its final line break. */
  render(items: string[]): string;
}

/** Room for what may stand between two items. */
const BETWEEN_ITEMS = 2;

/** A byte is never more than a character, so this measure meets a limit in either. */
export function sizeOf(text: string): number {
  return Buffer.byteLength(text);
}

/**
 * Shares out `room` so that no section crowds out another: the small ones stay whole, and the
 * large ones split the rest evenly. Whatever is left out is counted in its place.
 */
export function fitted(sections: readonly Section[], room: number): string[] {
  const parts = sections
    .filter(({ items }) => items.length > 0)
    .map((section) => ({ section, text: `${section.render(section.items)}\n\n` }));
  const smallestFirst = parts.toSorted((a, b) => sizeOf(a.text) - sizeOf(b.text));
  let roomLeft = room;
  for (const [index, part] of smallestFirst.entries()) {
    const share = roomLeft / (parts.length - index);
    if (sizeOf(part.text) > share) part.text = shortened(part.section, share);
    roomLeft -= sizeOf(part.text);
  }
  return parts.map(({ text }) => text);
}

function shortened({ items, noun, render }: Section, room: number): string {
  const textWith = (kept: string[]): string => {
    const omitted = count(items.length - kept.length, noun);
    return `${render(kept)}\n\n_Left out for length: ${omitted} of ${items.length}._\n\n`;
  };
  const kept: string[] = [];
  let roomLeft = room - sizeOf(textWith([]));
  for (const item of items) {
    const size = sizeOf(item) + BETWEEN_ITEMS;
    if (size > roomLeft) continue;
    kept.push(item);
    roomLeft -= size;
  }
  return textWith(kept);
}
