import type { IconName } from "../ui/Icon";

export type Tone = "neutral" | "info" | "good" | "warn" | "bad" | "alien";

/** A state as it is shown: always a word and a shape beside the colour. */
export interface Status {
  label: string;
  tone: Tone;
  icon: IconName;
}
