package io.berth.batch.script.step;

import io.berth.config.SignalHandlers;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** One call of srun: starts its tasks, gives each its input and signals, gathers their output, and exits with the highest of their codes. */
final class Srun {
    private static final List<String> FORWARDED_SIGNALS =
            List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM", "URG", "XCPU");
    private static final Duration KILL_GRACE = Duration.ofSeconds(30);
    private static final int INPUT_BYTES = 32 << 10;

    /** Each costs this process a few threads. */
    private static final int MOST_TASKS = 2048;

    private final StepFolder folder;
    private final Surroundings script;
    private final SrunOptions asked;
    private final Step step;
    private final OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    private final OutputStream stderr = new FileOutputStream(FileDescriptor.err);
    private final List<Task> tasks = new CopyOnWriteArrayList<>();
    private final List<Thread> waiters = new ArrayList<>();
    private final CountDownLatch started = new CountDownLatch(1);
    private final AtomicInteger highestCode = new AtomicInteger();
    private final AtomicBoolean stopping = new AtomicBoolean();

    Srun(StepFolder folder, Surroundings script, List<String> words) {
        this.folder = folder;
        this.script = script;
        this.asked = new SrunOptions(words);
        this.step = Step.plan(asked, script);
    }

    int run() throws IOException, InterruptedException {
        if (!folder.isOnFirstNode()) {
            throw new IOException("it can be called only on the job's first node, and not by a task on another.");
        }
        if (step.layout().tasks() > MOST_TASKS) {
            throw new IOException("a step can have at most " + MOST_TASKS + " tasks. Start one launcher on each node.");
        }
        FORWARDED_SIGNALS.forEach(name -> SignalHandlers.handle(name, () -> signalAll(name)));
        try {
            for (int node = 0; node < step.ranks().size(); node++) {
                for (int place = 0; place < step.layout().tasksOn(node); place++) {
                    start(node, place);
                }
            }
            Threads.start(this::feedAll);
        } catch (IOException failure) {
            System.err.println("srun (Berth): " + failure.getMessage());
            highestCode.accumulateAndGet(RemoteTask.NOT_STARTED, Math::max);
            stopping.set(true);
            tasks.forEach(task -> task.signal("KILL"));
        }
        started.countDown();
        for (Thread waiter : waiters) {
            waiter.join();
        }
        return highestCode.get();
    }

    private void start(int node, int place) throws IOException {
        int number = step.layout().firstTaskOn(node) + place;
        int rank = step.ranks().get(node);
        String label =
                asked.label ? " ".repeat(digits(step.layout().tasks() - 1) - digits(number)) + number + ": " : "";
        WholeLines output = new WholeLines(stdout, label, asked.unbuffered);
        WholeLines errors = new WholeLines(stderr, label, asked.unbuffered);
        Task task;
        try {
            TaskOrder order = order(rank == 0 ? script : folder.start(), node, place);
            task = rank == 0
                    ? LocalTask.start(order.argv(), order.over(script), output, errors)
                    : RemoteTask.start(
                            Channel.dial(
                                    step.hosts().get(rank),
                                    folder.portOf(rank),
                                    folder.meeting().secret()),
                            order,
                            output,
                            errors);
        } catch (IOException failure) {
            throw new IOException(
                    "cannot start task " + number + " on " + step.hosts().get(rank) + ": " + failure.getMessage(),
                    failure);
        }
        tasks.add(task);
        waiters.add(Threads.start(() -> {
            int code = task.await();
            highestCode.accumulateAndGet(code, Math::max);
            output.flush();
            errors.flush();
            if (code != 0) {
                onFailure("task " + number + " on " + step.hosts().get(rank) + " exited with code " + code);
            }
        }));
    }

    /** {@code base} is the first node's counterpart of what the order will be laid over. */
    private TaskOrder order(Surroundings base, int node, int place) {
        List<String> changes = new ArrayList<>(TaskOrder.changesBetween(base, script));
        changes.addAll(asked.assignments);
        changes.addAll(step.variables(node, place, ProcessHandle.current().pid()));
        Path start = Path.of(base.directory());
        Path directory = Path.of(script.directory()).resolve(asked.directory);
        return new TaskOrder(
                asked.argv,
                (directory.startsWith(start) ? start.relativize(directory) : directory).toString(),
                changes,
                place * step.gpusPerTask(),
                step.gpusPerTask());
    }

    private void onFailure(String what) {
        System.err.println("srun (Berth): " + what);
        if (asked.killOnBadExit && !stopping.getAndSet(true)) {
            signalAll("TERM");
            Threads.start(() -> {
                Thread.sleep(KILL_GRACE.toMillis());
                signalAll("KILL");
            });
        }
    }

    /** Once every task is there to get it. */
    private void signalAll(String name) {
        Threads.start(() -> {
            started.await();
            tasks.forEach(task -> task.signal(name));
        });
    }

    /** Every task gets all the input. */
    private void feedAll() throws InterruptedException {
        byte[] bytes;
        do {
            bytes = readInput();
            for (Task task : tasks) {
                task.feed(bytes);
            }
        } while (bytes.length > 0);
    }

    /** Empty at its end. */
    private static byte[] readInput() {
        byte[] buffer = new byte[INPUT_BYTES];
        try {
            return Arrays.copyOf(buffer, Math.max(0, System.in.read(buffer)));
        } catch (IOException closed) {
            return new byte[0];
        }
    }

    private static int digits(int number) {
        return Integer.toString(number).length();
    }
}
