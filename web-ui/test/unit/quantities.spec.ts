import { expect, test } from "@playwright/test";
import { count, duration, instant, ranges, sentence, size } from "../../src/model/format";
import {
  parseDecimal,
  parseMebibytes,
  parsePriority,
  parseRange,
  parseSeconds,
  writeRange,
} from "../../src/model/quantities";

test("durations, sizes and ranges are read as the command line reads them", () => {
  expect(["90", "90s", "15M", "2h30m", "1d", "01:02:03"].map(parseSeconds)).toEqual([90, 90, 900, 9000, 86400, 3723]);
  expect(["512", "512M", "1.5G", "8GiB", "1k", "2tb"].map(parseMebibytes)).toEqual([512, 512, 1536, 8192, 1, 2 ** 21]);
  expect(parseRange("7")).toEqual({ first: 7, last: 7, step: 1, indices: [] });
  expect(parseRange("0-99:5")).toEqual({ first: 0, last: 99, step: 5, indices: [] });
  expect(writeRange(parseRange("10, 9,1,9"))).toBe("1,9,10");
  expect(parseRange("0,4-6,10-14:2").indices).toEqual([0, 4, 5, 6, 10, 12, 14]);
  expect(parsePriority("-5")).toBe(-5);
});

test("a bad amount is refused, never read as another", () => {
  for (const text of ["", "m", "-1", "1.5h", "30m2h", "1:99:00"])
    expect(() => parseSeconds(text), text).toThrow("Expected");
  for (const text of ["", "G", "8X", "-1"]) expect(() => parseMebibytes(text), text).toThrow("Expected");
  for (const text of ["", "1e3", "0x10", "1,5", "Infinity"]) expect(() => parseDecimal(text), text).toThrow("Expected");
  for (const text of ["0-9:0", "1,", "1,6-4"]) expect(() => parseRange(text), text).toThrow("Expected");
  expect(() => parseRange("0,1-999999999")).toThrow("at most");
  expect(() => parseSeconds("99999d")).toThrow("too large");
});

test("amounts are written briefly", () => {
  expect([-3, 0.4, 59, 60, 3725, 86_460].map((seconds) => duration(seconds))).toEqual([
    "0s",
    "0s",
    "59s",
    "1m",
    "1h 2m",
    "1d",
  ]);
  expect([512, 1536, 2 ** 21].map(size)).toEqual(["512 MiB", "1.5 GiB", "2 TiB"]);
  expect([0, 0.25, 1, 1200].map((gpus) => count(gpus, "GPU"))).toEqual(["0 GPUs", "0.25 GPU", "1 GPU", "1,200 GPUs"]);
  expect(ranges([5, 0, 1, 2, 4])).toBe("5, 0–2, 4");
  expect(instant("1970-01-01T00:00:01.234567891Z")).toBe(1234);
});

test("a reason becomes a sentence without changing a name that begins it", () => {
  expect(sentence("no node has 9 GPUs")).toBe("No node has 9 GPUs.");
  expect(sentence("it-box cannot give 2 GPUs.")).toBe("it-box cannot give 2 GPUs.");
});
