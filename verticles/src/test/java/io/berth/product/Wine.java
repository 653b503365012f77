package io.berth.product;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Windows machine with Berth in Program Files, used only through its launcher. Closing it ends all its processes. */
final class Wine implements AutoCloseable {
    static final String JDK_VARIABLE = "BERTH_TEST_WINDOWS_JDK";

    private static final int MAX_WAITS = 5;

    private final Machine host;
    private final Path drive;
    private final Map<String, String> variables;

    Wine(Path directory) throws IOException {
        this.host = new Machine(directory);
        this.drive = directory.resolve("prefix/drive_c");
        this.variables = Map.of(
                "WINEPREFIX", directory.resolve("prefix").toString(),
                "WINEDEBUG", "-all",
                "WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=",
                "DISPLAY", "",
                "LC_ALL", "C.UTF-8",
                "JAVA_HOME", pathOf(Path.of(System.getenv(JDK_VARIABLE))),
                "BERTH_HOME", "C:\\Berth home");
    }

    void install() throws IOException {
        run("wineboot", "--init").succeeds();
        host.shell("unzip -q '" + Release.file("*.zip") + "' && mv berth-* 'prefix/drive_c/Program Files/Berth'")
                .succeeds();
    }

    /** What Windows programs call a file of this machine's. */
    static String pathOf(Path file) {
        return "Z:" + file.toAbsolutePath().normalize().toString().replace('/', '\\');
    }

    String java() {
        return variables.get("JAVA_HOME") + "\\bin\\java.exe";
    }

    /** A file on drive C. */
    Path file(String name) {
        return drive.resolve(name);
    }

    Run berth(String... arguments) {
        return run(Stream.concat(
                        Stream.of("cmd", "/c", "call", "C:\\Program Files\\Berth\\berth.cmd"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** On a loaded machine Wine takes longer than the command waits. The node goes on starting, and the next one waits for it. */
    void start() {
        Run run = berth("start", "--detach");
        for (int waits = 1;
                waits < MAX_WAITS && run.exitCode() != 0 && run.stderr().contains("is not ready after");
                waits++) {
            run = berth("start", "--detach");
        }
        run.succeeds();
    }

    void killDaemon() throws IOException {
        run(
                        "taskkill",
                        "/f",
                        "/pid",
                        Files.readString(file("Berth home/berth.pid")).strip())
                .succeeds();
    }

    @Override
    public void close() {
        host.spawn(variables, List.of("wineserver", "--kill")).exitCode();
        host.spawn(variables, List.of("wineserver", "--wait")).succeeds();
    }

    private Run run(String... command) {
        return host.spawn(
                variables, Stream.concat(Stream.of("wine"), Stream.of(command)).toList());
    }
}
