package io.berth.hardware;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All that the probes see of the machine, so that a test can give them another.
 *
 * @param os as an ad spells it
 * @param root what absolute paths are resolved against
 * @param timeLimit for one run of a tool
 */
record Platform(String os, Path root, Map<String, String> environment, Duration timeLimit) {
    static final String PCI_DEVICES = "/sys/bus/pci/devices/";

    private static final int MAX_FILE_BYTES = 4 << 20;
    private static final Pattern LEADING_SLASHES = Pattern.compile("^/+");

    static Platform ofThisProcess(Duration timeLimit) {
        return new Platform(Host.os(), Path.of("/"), System.getenv(), timeLimit);
    }

    Optional<String> variable(String name) {
        return environment.entrySet().stream()
                .filter(entry -> os.equals("windows")
                        ? entry.getKey().equalsIgnoreCase(name)
                        : entry.getKey().equals(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Looked for on the PATH, then where its installer puts it, which a service's PATH often lacks. */
    Tool tool(String name, String... usualDirectories) {
        Stream<File> onPath = Arrays.stream(variable("PATH").orElse("/usr/bin").split(File.pathSeparator))
                .filter(directory -> !directory.isEmpty())
                .map(File::new);
        Stream<File> usual = Arrays.stream(usualDirectories)
                .filter(directory -> directory.startsWith("/") != os.equals("windows"))
                .map(directory -> directory.startsWith("/") ? path(directory).toFile() : new File(directory));
        String fileName = os.equals("windows") ? name + ".exe" : name;
        return new Tool(
                Stream.concat(onPath, usual)
                        .map(directory -> new File(directory, fileName))
                        .toList(),
                timeLimit);
    }

    Path path(String absolute) {
        return root.resolve(LEADING_SLASHES.matcher(absolute).replaceFirst(""));
    }

    /** Stripped; empty if it cannot be read. */
    String text(String absolute) {
        try (InputStream file = Files.newInputStream(path(absolute))) {
            return new String(file.readNBytes(MAX_FILE_BYTES), StandardCharsets.UTF_8).strip();
        } catch (IOException | InvalidPathException unreadable) {
            return "";
        }
    }

    /** The names in a directory; none if it cannot be read. */
    List<String> list(String absolute) {
        return Stream.ofNullable(path(absolute).toFile().list())
                .flatMap(Arrays::stream)
                .toList();
    }

    /** The addresses of one maker's display controllers, from Linux's sysfs, in bus order. */
    List<String> pciGpus(String vendorId) {
        return list(PCI_DEVICES).stream()
                .filter(address -> text(PCI_DEVICES + address + "/class").startsWith("0x03")
                        && text(PCI_DEVICES + address + "/vendor").equals(vendorId))
                .sorted(PciAddress.BUS_ORDER)
                .toList();
    }
}
