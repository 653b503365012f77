package io.berth.batch.script.step;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** A task on another node, with a connection of its own. This class holds both ends of that conversation. */
final class RemoteTask implements Task {
    /** As the real srun gives for a task that it cannot start. */
    static final int NOT_STARTED = 2;

    private static final int LOST = 1;

    private final Channel channel;
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();

    /** One piece of input is under way at a time, so that a signal never waits behind any. */
    private final Semaphore inputTaken = new Semaphore(0);

    private RemoteTask(Channel channel) {
        this.channel = channel;
    }

    static RemoteTask start(Channel channel, TaskOrder order, Sink stdout, Sink stderr) throws IOException {
        channel.send(Channel.Kind.START, order.words());
        RemoteTask task = new RemoteTask(channel);
        Threads.start(() -> {
            try (channel) {
                task.exit.complete(task.listen(stdout, stderr));
            } catch (IOException failure) {
                stderr.write(("srun (Berth): the task was lost: " + failure.getMessage() + "\n")
                        .getBytes(StandardCharsets.UTF_8));
            } finally {
                task.exit.complete(LOST);
                task.inputTaken.release();
            }
        });
        return task;
    }

    private int listen(Sink stdout, Sink stderr) throws IOException {
        while (true) {
            Channel.Message message = channel.receive().orElseThrow(() -> new EOFException("its node hung up"));
            switch (message.kind()) {
                case STDOUT -> stdout.write(message.body());
                case STDERR -> stderr.write(message.body());
                case STDIN_TAKEN -> inputTaken.release();
                case EXIT -> {
                    return Words.number(message.words(), 0, 0, 255);
                }
                default -> throw new IOException("its node sent " + message.kind());
            }
        }
    }

    @Override
    public void feed(byte[] bytes) throws InterruptedException {
        if (!exit.isDone() && sends(Channel.Kind.STDIN, bytes)) {
            inputTaken.acquire();
        }
    }

    @Override
    public void signal(String name) {
        sends(Channel.Kind.SIGNAL, Words.encode(List.of(name)));
    }

    @Override
    public int await() {
        return exit.join();
    }

    /** A failure is for the listening thread to report. */
    private boolean sends(Channel.Kind kind, byte[] body) {
        try {
            channel.send(kind, body);
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    /** The other end: runs the task that srun orders, and kills it if srun goes away. */
    static void serve(Channel srun, Surroundings node) throws IOException, InterruptedException {
        TaskOrder order =
                TaskOrder.of(srun.receive().orElseThrow(EOFException::new).words());
        int code;
        Thread listener;
        try {
            Task task = LocalTask.start(
                    order.argv(),
                    order.over(node),
                    bytes -> srun.send(Channel.Kind.STDOUT, bytes),
                    bytes -> srun.send(Channel.Kind.STDERR, bytes));
            listener = Threads.start(() -> obey(srun, task));
            code = task.await();
        } catch (IOException failure) {
            srun.send(
                    Channel.Kind.STDERR,
                    ("srun (Berth): cannot start a task on " + node.variable("BERTH_NODE") + ": " + failure.getMessage()
                                    + "\n")
                            .getBytes(StandardCharsets.UTF_8));
            listener = Threads.start(() -> {
                while (srun.receive().isPresent()) {
                    /* There is no task to pass it to. */
                }
            });
            code = NOT_STARTED;
        }
        srun.send(Channel.Kind.EXIT, List.of(Integer.toString(code)));
        // srun hangs up first, since closing with input unread would reset the connection, and lose the end of the
        // output.
        listener.join();
    }

    private static void obey(Channel srun, Task task) throws IOException {
        try {
            for (Optional<Channel.Message> next = srun.receive(); next.isPresent(); next = srun.receive()) {
                Channel.Message message = next.get();
                if (message.kind() == Channel.Kind.SIGNAL) {
                    task.signal(Words.at(message.words(), 0));
                } else {
                    Threads.start(() -> {
                        task.feed(message.body());
                        srun.send(Channel.Kind.STDIN_TAKEN, List.of());
                    });
                }
            }
        } finally {
            task.signal("KILL");
        }
    }
}
