import type { IconName } from "../ui/Icon";

/** `key` follows `g` to go there. */
export const SECTIONS: { label: string; path: string[]; icon: IconName; key: string }[] = [
  { label: "Cluster", path: [], icon: "grid", key: "c" },
  { label: "Jobs", path: ["jobs"], icon: "list", key: "j" },
  { label: "Submit", path: ["submit"], icon: "plus", key: "s" },
  { label: "Nodes", path: ["nodes"], icon: "server", key: "n" },
  { label: "Pools", path: ["pools"], icon: "layers", key: "p" },
  { label: "Usage", path: ["usage"], icon: "bars", key: "u" },
  { label: "Schedules", path: ["schedules"], icon: "calendar", key: "r" },
];
