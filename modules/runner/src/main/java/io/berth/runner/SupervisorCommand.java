package io.berth.runner;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The words that start a supervisor. */
public final class SupervisorCommand {
    /** The heap starts small and grows only for launches of several megabytes. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-Xms8m",
            "-Xmn4m",
            "-Xmx128m",
            "-Xss256k",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            // So that the JDK's class archive stays shared with other supervisors.
            "-XX:ArchiveRelocationMode=0",
            // Or the JVM wakes four times a second to look for unused locks.
            "-XX:GuaranteedSafepointInterval=10000",
            "-XX:AsyncDeflationInterval=10000",
            "--enable-native-access=ALL-UNNAMED");

    private SupervisorCommand() {}

    public static List<String> of(List<File> classPath, Path directory) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.add("-XX:ErrorFile=" + directory.resolve("crash.log"));
        command.add("-cp");
        command.add(classPath.stream().map(File::getPath).collect(Collectors.joining(File.pathSeparator)));
        command.addAll(List.of(SupervisorMain.class.getName(), directory.toString()));
        return command;
    }

    public static List<File> ownClassPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> new File(entry).getAbsoluteFile())
                .toList();
    }

    /** The supervisors that serve a directory in or under this one. Each stays for as long as it has a job. */
    public static List<ProcessHandle> runningUnder(Path directory) {
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    List<String> words = List.of(process.info().arguments().orElse(new String[0]));
                    int main = words.indexOf(SupervisorMain.class.getName());
                    return main >= 0
                            && main + 1 < words.size()
                            && Path.of(words.get(main + 1)).startsWith(directory);
                })
                .toList();
    }

    /** Also by its lock, since Windows does not show a process's arguments. No node may be running there. */
    public static boolean anyRunsUnder(Path directory) {
        try (FileChannel lock = FileChannel.open(directory.resolve("lock"), StandardOpenOption.READ)) {
            if (lock.tryLock(0, 1, /* shared= */ true) == null) {
                return true;
            }
        } catch (IOException neverServed) {
            // Those of other accounts are further down.
        }
        return !runningUnder(directory).isEmpty();
    }
}
