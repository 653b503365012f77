package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupIT extends OwnNode {
    @Test
    void backupUnderSubmissionsComesBackUnderAnotherName(@TempDir Path elsewhere) throws Exception {
        machine.configure("cpus: 1").start();
        String token =
                machine.berth("token", "create", "ada").succeeds().stdout().strip();
        String running = machine.submit("--retries", "0", "echo half done; echo >began; " + gate("finish"));
        machine.awaitFile("began");
        Run load = machine.shell("while [ ! -e enough ]; do \"$BERTH\" submit --cwd / 'echo ran' >>ids || exit; done");
        machine.awaitFile("ids");
        List<String> acknowledged = Files.readAllLines(machine.directory.resolve("ids"));
        String file = elsewhere.resolve("berth.zip").toString();

        machine.berth("backup", file).succeeds();
        machine.open("enough");
        load.succeeds();
        machine.berth("restore", file).isRefused("already running");

        try (Machine other = new Machine(elsewhere)) {
            JsonObject restored = new JsonObject(
                    other.berth("restore", "--json", file).succeeds().stdout());
            other.berth(Map.of("BERTH_NODE_NAME", "other"), "start", "--detach").succeeds();

            assertThat(other.awaitEnd(running).getString("reason")).contains("unknown", "after the backup");
            assertThat(other.berth("logs", running).succeeds().stdout()).isEqualTo("half done\n");
            for (String id : acknowledged) {
                assertThat(other.awaitEnd(id).getString("state")).isEqualTo("COMPLETED");
            }
            assertThat(other.berth(Map.of("BERTH_TOKEN", token), "submit", "true")
                            .succeeds()
                            .stdout())
                    .isEqualTo(restored.getString("next_job_id") + "\n");
        }
    }

    /** The worker is never restarted, so it remembers the old master's epoch and attempts. */
    @Test
    @Lengthy
    void survivingWorkerNeitherLosesNorRepeatsWhatItHolds(@TempDir Path directory) throws Exception {
        try (Lab lab = new Lab(directory, Lab.LOOPBACK, "cpus: 4")) {
            Machine master = lab.found("master", 1);
            Machine worker = lab.join(2, lab.invite(1, "worker"));
            lab.start(1, 2);
            lab.awaitReady(1, 2);
            String before = worker.submit(counted("before"));
            String waiting = worker.submit("--hold", counted("waiting"));
            String finished = worker.submit("--hold", "echo ran");
            worker.awaitFile("before");
            String file = directory.resolve("berth.zip").toString();
            worker.berth("backup", file).isRefused("is a worker", "127.0.0.2");
            master.berth("backup", file).succeeds();
            master.berth("stop", "--now").succeeds();
            master.start();
            worker.berth("jobs", "release", waiting, finished).succeeds();
            worker.submit(counted("later"));
            worker.awaitFile("waiting");
            worker.awaitFile("later");
            worker.awaitEnd(finished);

            master.killDaemon();
            master.shell("mv home lost").succeeds();
            master.berth("restore", file).succeeds();
            master.start();
            lab.awaitReady(1, 2);
            master.berth("jobs", "release", finished).succeeds();
            assertThat(master.awaitEnd(finished).getString("state")).isEqualTo("COMPLETED");
            worker.open("finish");

            for (String id : List.of(before, waiting)) {
                assertThat(master.awaitEnd(id).getString("state")).isEqualTo("COMPLETED");
            }
            for (String name : List.of("before", "waiting", "later")) {
                eventually(
                        () -> Files.readString(worker.directory.resolve(name)).equals("began\nended\n"));
            }
        }
    }

    @Test
    @Lengthy
    void backupOfAFollowerOutlivesMostMastersAndGrowsAgain(@TempDir Path directory) {
        try (Lab lab = new Lab(directory, Lab.LOOPBACK)) {
            lab.found("master", 1, 2, 3);
            String invite = lab.invite(1, "master");
            lab.join(2, invite);
            lab.join(3, invite);
            lab.start(1, 2, 3);
            int follower = lab.awaitReady(1, 1, 2, 3) == 3 ? 2 : 3;
            Machine kept = lab.machine(follower);
            String job = kept.submit("true");
            String file = directory.resolve("berth.zip").toString();
            assertThat(new JsonObject(kept.berth("backup", "--json", file)
                                    .succeeds()
                                    .stdout())
                            .getBoolean("current"))
                    .isTrue();
            String forgotten = kept.submit("true");
            List.of(1, 2, 3).forEach(number -> lab.machine(number).killDaemon());

            kept.berth("restore", file).succeeds();
            kept.start();
            String later = kept.submit("true");
            kept.berth("stop", "--now").succeeds();
            lab.setup(follower, "--non-interactive", "--master-addr", lab.seats(1, 2, 3))
                    .succeeds();
            for (int number : List.of(1, 5 - follower)) {
                lab.machine(number)
                        .shell("mkdir aside; mv home/berth.db* aside")
                        .succeeds();
            }
            lab.start(1, 2, 3);
            lab.awaitReady(1, 1, 2, 3);
            kept.killDaemon();
            lab.awaitReady(1, 1, 5 - follower);

            assertThat(lab.machine(1).list("jobs", "--all"))
                    .extracting(each -> each.getString("id"))
                    .containsExactlyInAnyOrder(job, later)
                    .doesNotContain(forgotten);
        }
    }

    private static String counted(String name) {
        return "echo began >>" + name + "; " + gate("finish") + "; echo ended >>" + name;
    }
}
