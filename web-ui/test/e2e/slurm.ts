import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { TestNode } from "./node";

export const BATCH_ID = "4711";

/** Stand-ins for Slurm's commands, which know one job at a time. A pilot that they run is a real one, on this machine. */
export class StandInSlurm {
  /** It exists while the job runs. */
  private readonly pidFile: string;

  constructor(private readonly node: TestNode) {
    this.pidFile = join(node.directory, "pilot.pid");
    const row = `${BATCH_ID}|RUNNING|1|None|$(cat ${this.pidFile}.name)`;
    node.standIn("squeue", `[ ! -e ${this.pidFile} ] || echo "${row}"`);
    node.standIn("scancel", `[ ! -e ${this.pidFile} ] || kill "$(cat ${this.pidFile})"`);
  }

  refuse(words: string): void {
    this.node.standIn("sbatch", `echo '${words}' >&2; exit 1`);
  }

  /** Each job is accepted, and has ended by the time anyone asks. */
  lose(): void {
    this.node.standIn("sbatch", `echo ${BATCH_ID}`);
  }

  run(): void {
    this.node.standIn(
      "sbatch",
      `for word; do case $word in --job-name=*) echo "\${word#*=}" >${this.pidFile}.name ;; esac; done
      touch ${this.pidFile}
      (bash "$word" & echo $! >${this.pidFile}; wait; rm ${this.pidFile}) </dev/null >/dev/null 2>&1 &
      echo ${BATCH_ID}`,
    );
  }

  /** For a test that failed before its pilot left. */
  endPilot(): void {
    spawnSync(join(this.node.directory, "scancel"));
  }
}
