package io.berth.bench.speed;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a node takes from its machine, by /proc: the daemon and its supervisor together, without the jobs. */
record Footprint(List<ProcessHandle> processes) {
    private static final double KIB_PER_MIB = 1024;

    static Footprint of(BerthNode node) {
        ProcessHandle daemon = ProcessHandle.of(node.endpoint().pid())
                .orElseThrow(() -> new BenchException("the daemon of " + node.home() + " has died"));
        return new Footprint(Stream.concat(Stream.of(daemon), daemon.children().filter(Footprint::isJava))
                .toList());
    }

    /** The sum of the resident sets, so the pages that both processes map count twice. */
    double residentMib() {
        return sumOf("VmRSS:");
    }

    /** The sum of the most that each has had since it started. */
    double peakMib() {
        return sumOf("VmHWM:");
    }

    double cpuSeconds() {
        return processes.stream()
                .map(process -> process.info()
                        .totalCpuDuration()
                        .orElseThrow(() -> new BenchException("process " + process.pid() + " has died")))
                .mapToDouble(used -> used.toMillis() / 1000.0)
                .sum();
    }

    /** Waits for that long, and gives the percentage of a core that each used meanwhile. */
    static List<Double> cpuPercentOver(Duration span, List<Footprint> footprints) {
        List<Double> before = footprints.stream().map(Footprint::cpuSeconds).toList();
        double seconds = Rounds.seconds(() -> Uninterruptibles.sleepUninterruptibly(span));
        return IntStream.range(0, footprints.size())
                .mapToObj(each -> 100 * (footprints.get(each).cpuSeconds() - before.get(each)) / seconds)
                .toList();
    }

    private double sumOf(String field) {
        return processes.stream().mapToLong(process -> kib(process, field)).sum() / KIB_PER_MIB;
    }

    private static long kib(ProcessHandle process, String field) {
        try (Stream<String> status = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
            return status.filter(line -> line.startsWith(field))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .findAny()
                    .orElseThrow(() -> new BenchException("process " + process.pid() + " has died"));
        } catch (IOException e) {
            throw new BenchException("cannot read the memory of process " + process.pid(), e);
        }
    }

    private static boolean isJava(ProcessHandle process) {
        return process.info().command().filter(path -> path.endsWith("/java")).isPresent();
    }
}
