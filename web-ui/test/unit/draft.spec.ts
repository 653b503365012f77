import { expect, test } from "@playwright/test";
import { draftOf, type Origin, requestOf } from "../../src/pages/submit/draft";

const EMPTY: Origin = { request: {}, command: "" };

const EARLIER: Origin = {
  command: "cat $'\\xff'",
  request: {
    rawArgv: [btoa("cat"), btoa("\xff")],
    rawCwd: btoa("/d\xff"),
    rawEnv: [btoa("A=1")],
    forceGpus: [1],
    cpus: 0,
    memoryMb: 2048,
  },
};

test("an empty input leaves the default to the node, and a zero does not", () => {
  const { request } = requestOf(
    { ...draftOf(EMPTY), name: " a ", cpus: "0", after: "1, 2 3", env: "A=b=c\n\nD=" },
    EMPTY,
  );
  expect(request).toEqual({ name: "a", cpus: 0, after: ["1", "2", "3"], env: { A: "b=c", D: "" }, rawEnv: [] });
});

test("what is not edited is run again byte for byte", () => {
  const draft = draftOf(EARLIER);
  expect(draft).toMatchObject({ memory: "2G", cpus: "0", env: "A=1", priority: "" });
  expect(requestOf({ ...draft, cpus: "2" }, EARLIER).request).toEqual({ ...EARLIER.request, cpus: 2 });
});

test("an edit is not overruled by an option that the form lacks", () => {
  const gang: Origin = { command: "", request: { gpus: 2, forceGpus: [0, 1], nodes: 2, masterPort: 1234 } };
  expect(requestOf({ ...draftOf(gang), gpus: "1", nodes: "" }, gang).request).toEqual({
    gpus: 1,
    forceGpus: [],
    preferGpus: [],
    masterPort: 0,
  });
});

test("an edit replaces every form of the same thing", () => {
  const { request } = requestOf({ ...draftOf(EARLIER), command: "ls", cwd: "/tmp", memory: "" }, EARLIER);
  expect(request).toMatchObject({
    command: "ls",
    rawArgv: [],
    cwd: "/tmp",
    rawCwd: "",
    memoryMb: undefined,
    forceGpus: [1],
  });
});

test("a script and its list of indices go along until the command is edited", () => {
  const script = { text: "#SBATCH --array=1,4\n", rawText: "", file: "a.sbatch" };
  const array = { first: 0, last: 0, step: 0, indices: [1, 4] };
  const scripted: Origin = { command: "a.sbatch", request: { script, array } };
  const draft = draftOf(scripted);
  expect(draft.array).toBe("1,4");
  expect(requestOf(draft, scripted).request).toEqual({ script, array });
  expect(requestOf({ ...draft, command: "ls" }, scripted).request.script).toBeUndefined();
});

test("each bad input has its own error", () => {
  const { errors } = requestOf({ ...draftOf(EMPTY), gpus: "two", env: "A=1\nB" }, EMPTY);
  expect(errors).toEqual({ gpus: "Expected a number, such as 2 or 0.5.", env: "Expected NAME=VALUE on line 2." });
});
