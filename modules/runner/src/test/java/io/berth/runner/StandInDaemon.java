package io.berth.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.StopCause;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Hears a real supervisor as the daemon would, and waits for what it reports. */
public abstract class StandInDaemon implements Supervisor.Listener {
    public final List<List<AttemptStatus>> greetings = new CopyOnWriteArrayList<>();
    public final Queue<AttemptStatus> reports = new ConcurrentLinkedQueue<>();
    public final List<String> disconnections = new CopyOnWriteArrayList<>();

    final Map<AttemptId, AttemptStatus> latest = new ConcurrentHashMap<>();

    public static ConditionFactory await() {
        return Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(90));
    }

    public static ByteString utf8(String text) {
        return ByteString.copyFromUtf8(text);
    }

    /** The state in /proc, such as T when stopped, and Z also when gone. */
    public static char stateOf(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
            return stat.charAt(stat.lastIndexOf(')') + 2);
        } catch (IOException gone) {
            return 'Z';
        }
    }

    /** Unlike {@code ProcessHandle}, it counts a zombie as gone. */
    public static boolean isRunning(long pid) {
        return stateOf(pid) != 'Z';
    }

    protected abstract Supervisor supervisor();

    protected List<AttemptStatus> awaitGreeting(int earlier) {
        await().until(() -> greetings.size() > earlier);
        return greetings.get(earlier);
    }

    public AttemptId launch(ProcessSpec.Builder spec) {
        supervisor().launch(spec.build());
        return spec.getId();
    }

    public AttemptStatus run(ProcessSpec.Builder spec) {
        return awaitEnd(launch(spec));
    }

    public AttemptStatus awaitStart(AttemptId id) {
        await().until(() -> latest.containsKey(id));
        return latest.get(id);
    }

    public AttemptStatus awaitEnd(AttemptId id) {
        if (!hasEnded(id)) {
            await().until(() -> hasEnded(id));
        }
        return latest.get(id);
    }

    public boolean hasEnded(AttemptId id) {
        return latest.getOrDefault(id, AttemptStatus.getDefaultInstance()).hasExit();
    }

    protected void stopWhatRuns() {
        List<AttemptId> running =
                latest.keySet().stream().filter(id -> !hasEnded(id)).toList();
        running.forEach(id -> supervisor().stop(id, StopCause.STOP_SHUTDOWN));
        running.forEach(this::awaitEnd);
    }

    @Override
    public void onConnected(List<AttemptStatus> all) {
        latest.clear();
        all.forEach(status -> latest.put(status.getId(), status));
        greetings.add(all);
    }

    @Override
    public void onStatus(AttemptStatus status) {
        reports.add(status);
        latest.put(status.getId(), status);
    }

    @Override
    public void onDisconnected(String why) {
        disconnections.add(why);
    }
}
