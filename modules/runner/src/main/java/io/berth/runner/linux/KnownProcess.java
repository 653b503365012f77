package io.berth.runner.linux;

import io.berth.runner.posix.LibC;
import java.util.Optional;

/** A process, which is not confused with a later one that has its pid, in this boot or another. */
public record KnownProcess(String bootId, int pid, long birth) {
    public static Optional<KnownProcess> of(Process child) {
        return ProcFs.stat((int) child.pid())
                .filter(stat -> child.isAlive())
                .map(stat -> new KnownProcess(new Linux().bootId(), stat.pid(), stat.birth()));
    }

    /** Reads what {@link #format} wrote. */
    public static Optional<KnownProcess> parse(String text) {
        if (!text.matches("\\S+ [0-9]{1,9} [0-9]{1,18}\n")) {
            return Optional.empty();
        }
        String[] words = text.strip().split(" ", -1);
        return Optional.of(new KnownProcess(words[0], Integer.parseInt(words[1]), Long.parseLong(words[2])));
    }

    public String format() {
        return bootId + " " + pid + " " + birth + "\n";
    }

    public boolean isRunning() {
        return ProcFs.stat(pid, birth).filter(ProcessStat::running).isPresent() && bootId.equals(new Linux().bootId());
    }

    public void resume() {
        signal(LibC.SIGCONT);
    }

    public void kill() {
        signal(LibC.SIGKILL);
    }

    private void signal(int signal) {
        if (isRunning()) {
            LibC.kill(pid, signal);
        }
    }
}
