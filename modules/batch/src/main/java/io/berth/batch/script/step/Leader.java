package io.berth.batch.script.step;

import io.berth.config.Durations;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Runs beside the script on the first node. It holds the script back until every other rank has called, and then keeps
 * their connections open. The supervisor ends it with the script, which tells them that the job is over.
 */
final class Leader {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private Leader() {}

    static int run(StepFolder folder, Surroundings start) throws IOException, InterruptedException {
        Meeting meeting = folder.meeting();
        Map<Integer, String> ports = new ConcurrentSkipListMap<>(Map.of(0, "0"));
        CountDownLatch absent = new CountDownLatch(meeting.hosts().size() - 1);
        Door.Guest follower = channel -> {
            List<String> join = channel.receive().orElseThrow(EOFException::new).words();
            int rank = Words.number(join, 0, 1, meeting.hosts().size() - 1);
            if (ports.putIfAbsent(rank, Words.at(join, 1)) == null) {
                absent.countDown();
            }
            channel.receive();
        };
        try (Door door = new Door(meeting, meeting.port(), follower)) {
            if (!absent.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                List<String> missing = IntStream.range(0, meeting.hosts().size())
                        .filter(rank -> !ports.containsKey(rank))
                        .mapToObj(meeting.hosts()::get)
                        .toList();
                throw new IOException("the script was not started, because " + String.join(", ", missing)
                        + " did not reach port " + door.port() + " of "
                        + meeting.hosts().get(0) + " within " + Durations.format(PATIENCE)
                        + ". A job's nodes must be able to connect to each other.");
            }
        }
        folder.recordStart(List.copyOf(ports.values()), start);
        System.out.println("ready");
        Thread.currentThread().join();
        return 0;
    }
}
