/** Browsers cap the height of an element, Firefox at about 17 million pixels. */
const MAX_HEIGHT = 8_000_000;
const SPARE_ROWS = 6;

export interface List {
  rows: number;
  rowHeight: number;
  /** Of the part that shows. */
  height: number;
}

export interface Viewport {
  /** The rows to draw: from `first`, up to but not including `end`. */
  first: number;
  end: number;
  /** Where to draw `first`, in pixels from the top of what scrolls. */
  top: number;
  scrollHeight: number;
}

export function viewportAt(scrollTop: number, list: List): Viewport {
  const { rows, rowHeight, height } = list;
  const scrollHeight = Math.min(rows * rowHeight, MAX_HEIGHT);
  const scrolled = Math.max(0, Math.min(scrollTop, scrollHeight - height));
  const position = scrolled * speed(list);
  const first = Math.max(0, Math.floor(position / rowHeight) - SPARE_ROWS);
  const end = Math.min(rows, Math.ceil((position + height) / rowHeight) + SPARE_ROWS);
  return { first, end, top: scrolled + first * rowHeight - position, scrollHeight };
}

/** The nearest scroll position at which all of the row shows. */
export function scrollTopShowing(row: number, scrollTop: number, list: List): number {
  const atTop = (row * list.rowHeight) / speed(list);
  const atBottom = ((row + 1) * list.rowHeight - list.height) / speed(list);
  return Math.min(Math.max(scrollTop, atBottom), atTop);
}

/** A list that is too tall moves by more than a pixel for each that is scrolled. */
function speed({ rows, rowHeight, height }: List): number {
  return Math.max(1, (rows * rowHeight - height) / (MAX_HEIGHT - height));
}
