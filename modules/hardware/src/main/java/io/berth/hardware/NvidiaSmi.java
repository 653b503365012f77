package io.berth.hardware;

import io.berth.api.Text;
import java.io.File;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks nvidia-smi for the NVIDIA GPUs. While it fails, the cards last seen stay in the report, beside the reason. */
final class NvidiaSmi implements GpuProbe {
    private static final Logger log = LoggerFactory.getLogger(NvidiaSmi.class);

    /** Without persistence mode, a healthy driver takes several seconds to wake each card. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

    /** A card takes up to about 100 KiB. */
    private static final int MAX_OUTPUT_BYTES = 16 << 20;

    private static final int MAX_QUOTED_CHARACTERS = 200;
    private static final String NO_DEVICES = "No devices were found";

    private final String searchPath;
    private final ToolRunner runner;
    private GpuReport last = GpuReport.NONE;

    NvidiaSmi(String searchPath, Duration timeLimit) {
        this.searchPath = searchPath;
        this.runner = new ToolRunner(timeLimit, MAX_OUTPUT_BYTES);
    }

    static NvidiaSmi onSearchPath(@Nullable String searchPath) {
        return new NvidiaSmi(searchPath == null ? "/usr/bin" : searchPath, TIME_LIMIT);
    }

    @Override
    public GpuReport read() {
        try {
            last = query();
        } catch (ProbeException e) {
            String problem = "nvidia-smi " + e.getMessage() + ". Run it by hand to check the driver.";
            if (!problem.equals(last.problem())) {
                log.warn("Cannot read the GPUs: {}", problem);
            }
            last = last.failing(problem);
        }
        return last;
    }

    private GpuReport query() throws ProbeException {
        Optional<File> program = locate();
        if (program.isEmpty()) {
            // It vanishes for a while when the driver is upgraded.
            if (!last.devices().isEmpty()) {
                throw new ProbeException("is no longer on the PATH");
            }
            return GpuReport.NONE;
        }
        ToolRunner.Result result = runner.run(List.of(program.get().getPath(), "-q", "-x"));
        String output = result.output().strip();
        // A lost card can bring the same line, but after another that names the fault.
        if (output.equals(NO_DEVICES)) {
            return GpuReport.NONE;
        }
        if (result.exitCode() != 0) {
            throw new ProbeException("exited with code " + result.exitCode() + complaint(output));
        }
        return NvidiaXml.parse(output);
    }

    /** Looking costs a few system calls, so a machine without the tool starts no process, yet notices an install. */
    private Optional<File> locate() {
        String name = Host.os().equals("windows") ? "nvidia-smi.exe" : "nvidia-smi";
        return Arrays.stream(searchPath.split(File.pathSeparator))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> new File(directory, name))
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst();
    }

    private static String complaint(String output) {
        return output.lines()
                .map(line -> line.replaceAll("\\p{Cntrl}", " ").strip())
                .filter(line -> !line.isEmpty() && !line.startsWith("<"))
                .findFirst()
                .map(line -> " (" + Text.abbreviate(line, MAX_QUOTED_CHARACTERS) + ")")
                .orElse("");
    }
}
