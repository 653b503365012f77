import { expect, test } from "@playwright/test";
import { scrollTopShowing, viewportAt } from "../../src/pages/jobs/viewport";

for (const rows of [1, 20, 100_000, 5_000_000]) {
  test(`any of ${rows} rows can be scrolled into sight, with few others drawn`, () => {
    const list = { rows, rowHeight: 48, height: 700 };
    for (const row of [0, Math.floor(rows / 3), rows - 1]) {
      const scrollTop = scrollTopShowing(row, 0, list);
      const { first, end, top, scrollHeight } = viewportAt(scrollTop, list);
      const fromTop = Math.round(top + (row - first) * list.rowHeight - scrollTop);
      expect([first <= row, row < end, end - first < 30]).toEqual([true, true, true]);
      expect([fromTop >= 0, fromTop + list.rowHeight <= list.height]).toEqual([true, true]);
      expect(scrollHeight).toBeLessThan(17_000_000);
    }
  });
}

test("a list that has shrunk under the scroll position shows its end", () => {
  expect(viewportAt(1e6, { rows: 3, rowHeight: 48, height: 700 })).toMatchObject({ first: 0, end: 3, top: 0 });
});
