import { instant } from "../model/format";
import { Moment } from "./Time";

const MARKED = /(`[^`]+`|\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z)/;

/** Words from Berth, with its commands set as code and its times in the reader's zone. */
export function Prose({ text }: { text: string }) {
  return text.split(MARKED).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return <code key={index}>{part.slice(1, -1)}</code>;
    return Number.isNaN(instant(part)) ? part : <Moment key={index} time={part} />;
  });
}
