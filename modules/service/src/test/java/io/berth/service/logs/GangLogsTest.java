package io.berth.service.logs;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static io.berth.service.Fakes.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Routes;
import io.berth.service.calls.Sink;
import io.berth.service.jobs.JobOrTask;
import io.berth.service.jobs.JobWaiter;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The real streamers, over a bus to stand-in workers that hand out their logs in pieces of any size. */
class GangLogsTest {
    private final Vertx vertx = Vertx.vertx();
    private final Context context = vertx.getOrCreateContext();
    private final Bus bus = new Bus(vertx, new Routes() {
        @Override
        public String node(String id) {
            return id.equals("up") ? self() : id;
        }
    });
    private final Map<AttemptId, String> stdouts = new HashMap<>();
    private final StoredJob.Builder gang = StoredJob.newBuilder();
    private final List<String> notices = new ArrayList<>();
    private Random random = new Random(0);
    private int largestPiece = 9;

    @BeforeEach
    void serve() {
        gang.getJobBuilder().setId(7).setState(JobState.FAILED).getSpecBuilder().setGang(true);
        await(onContext(() -> bus.serve(Addresses.logs("up"), read -> Future.succeededFuture(piece(read)))));
    }

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void everyLineArrivesWholeAndOnceHoweverOftenTheConnectionBreaks() {
        for (int seed = 0; seed < 60; seed++) {
            random = new Random(seed);
            gang.clearTasks();
            List<List<String>> written = new ArrayList<>();
            for (int rank = 0; rank < 3; rank++) {
                written.add(random.ints(random.nextInt(8), 0, 12)
                        .mapToObj("x"::repeat)
                        .toList());
                addRank(
                        "up",
                        written.get(rank).stream().map(line -> line + "\n").collect(joining()));
            }

            List<String> lines =
                    read(request().setFollow(seed % 2 == 0), 0.1).lines().toList();

            assertThat(lines)
                    .as("seed %d", seed)
                    .hasSize(written.stream().mapToInt(List::size).sum());
            for (int rank = 0; rank < 3; rank++) {
                assertThat(linesOf(rank, lines)).as("seed %d", seed).isEqualTo(written.get(rank));
            }
        }
    }

    @Test
    void tailAppliesToEveryRankEvenAfterABreak() {
        addRank("up", "a\nb\n");
        addRank("up", "c\nd\n");
        addRank("up", "e\nf\n");
        for (int seed = 0; seed < 20; seed++) {
            random = new Random(seed);

            assertThat(read(request().setTailLines(1), 0.4).lines())
                    .containsExactlyInAnyOrder("[0] b", "[1] d", "[2] f");
        }
    }

    @Test
    void linesTooLongToHoldAreNotSplitEither() {
        largestPiece = RankMerger.HELD_BYTES;
        String longLine = "y".repeat(5 * RankMerger.HELD_BYTES);
        addRank("up", longLine + "\n");
        addRank("up", longLine + "\nunended");

        assertThat(read(request(), 0).lines().map(line -> line.replace(longLine, "long")))
                .containsExactlyInAnyOrder("[0] long", "[1] long", "[1] unended");
    }

    @Test
    void progressBarIsRedrawnUnderItsPrefixAndNeverSharesALine() {
        PrefixedLines lines = new PrefixedLines(PrefixedLines.NOBODY);

        assertThat(PrefixedLines.completeLength("a\r1%\r2%".getBytes(UTF_8))).isEqualTo(4);
        assertThat(PrefixedLines.completeLength("a\r".getBytes(UTF_8))).isZero();
        assertThat(lines.add(0, "\r1%".getBytes(UTF_8))
                        .concat(lines.add(0, "\r2%".getBytes(UTF_8)))
                        .concat(lines.add(1, "hi\r\n".getBytes(UTF_8)))
                        .toStringUtf8())
                .isEqualTo("\r[0] 1%\r[0] 2%\n[1] hi\r\n");
    }

    @Test
    void followerSeesOneAttemptOfAllRanksBeforeTheNext() {
        addRank("up", "first of a rank that has much to say\n", "second\n");
        addRank("up", "first\n", "second\n");

        String text = read(
                request().setFollow(true).setResume(LogPosition.newBuilder().setAttempt(1)), 0);

        assertThat(text.lines().map(line -> line.substring(4, 9))).containsExactly("first", "first", "secon", "secon");
        assertThat(notices).singleElement().asString().contains("attempt 1 of job 7");
        assertThat(read(request(), 0)).doesNotContain("first");
        assertThatThrownBy(() -> read(request().setAttempt(3), 0)).hasMessageContaining("no attempt 3");
    }

    @Test
    void rankOnALostNodeShowsTheEndThatWasKept() {
        addRank("up", "fine\n");
        addRank("gone", "last words\n");

        assertThat(read(request(), 0).lines()).containsExactlyInAnyOrder("[0] fine", "[1] last words");
        assertThat(notices).singleElement().asString().contains("7.1", "gone, which is not answering");
    }

    private void addRank(String node, String... attempts) {
        int rank = gang.getTasksCount();
        gang.getJobBuilder().getSpecBuilder().setTaskCount(rank + 1);
        TaskRecord.Builder task =
                gang.addTasksBuilder().setJob(7).setIndex(rank).setState(JobState.FAILED);
        for (String stdout : attempts) {
            int number = task.getAttemptsCount() + 1;
            stdouts.put(Ids.attempt(7, rank, number), stdout);
            task.addAttemptsBuilder()
                    .setNumber(number)
                    .setNode(node)
                    .setNodeId(node)
                    .setStdoutTail(copyFromUtf8(stdout))
                    .setExit(Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(1));
        }
    }

    private LogRead piece(ReadLog read) {
        String log = Objects.requireNonNull(stdouts.get(read.getId()));
        int offset = read.hasTailLines() ? log.lastIndexOf('\n', log.length() - 2) + 1 : (int) read.getStdoutOffset();
        int end = Math.min(log.length(), offset + 1 + random.nextInt(largestPiece));
        return LogRead.newBuilder()
                .setStdout(LogRead.Piece.newBuilder()
                        .setOffset(offset)
                        .setSize(log.length())
                        .setData(copyFromUtf8(log.substring(offset, end))))
                .build();
    }

    /** As the command line does it. */
    private String read(StreamLogsRequest.Builder request, double chanceOfBreak) {
        StringBuilder text = new StringBuilder();
        boolean broken;
        do {
            AtomicBoolean thisBroke = new AtomicBoolean();
            Sink<LogChunk> client = chunk -> {
                if (thisBroke.get() || random.nextDouble() < chanceOfBreak) {
                    thisBroke.set(true);
                    return Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, "the client has gone."));
                }
                text.append(chunk.getData().toStringUtf8());
                if (!chunk.getNotice().isEmpty()) {
                    notices.add(chunk.getNotice());
                }
                if (chunk.hasNext()) {
                    request.clearTailLines().setResume(chunk.getNext());
                }
                return Future.succeededFuture();
            };
            await(onContext(() -> stream(request.build(), client))
                    .recover(failure -> thisBroke.get() ? Future.succeededFuture() : Future.failedFuture(failure)));
            broken = thisBroke.get();
        } while (broken);
        return text.toString();
    }

    private Future<Void> stream(StreamLogsRequest request, Sink<LogChunk> client) {
        StoredJob stored = gang.build();
        JobWaiter watch = (target, condition, timeout) -> Future.succeededFuture(JobOrTask.of(stored, target));
        GangLogs.RankLogs ranks = (rank, part, sink) ->
                new LogStreamer(bus, watch, LogPace.UNLIMITED, new LogPieces(), part, rank, sink).run();
        return new GangLogs(watch, ranks, request, JobOrTask.whole(stored), client).run();
    }

    private Future<Void> onContext(Supplier<Future<Void>> action) {
        Promise<Void> done = Promise.promise();
        context.runOnContext(ready -> action.get().onComplete(done));
        return done.future();
    }

    private static List<String> linesOf(int rank, List<String> lines) {
        String prefix = "[" + rank + "] ";
        return lines.stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    private static StreamLogsRequest.Builder request() {
        return StreamLogsRequest.newBuilder().setId("7");
    }
}
