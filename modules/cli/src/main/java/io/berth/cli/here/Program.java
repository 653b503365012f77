package io.berth.cli.here;

import com.google.protobuf.ByteString;
import io.berth.cli.caller.RawText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What to execute, with which variables (as NAME=VALUE), and where. */
public record Program(List<ByteString> argv, List<ByteString> environment, ByteString directory) {
    private static final String SHELL = "/bin/sh";
    private static final ByteString PATH = ByteString.copyFromUtf8("PATH=");
    private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

    public static List<ByteString> shellArgv(ByteString line) {
        return List.of(RawText.encode(SHELL), RawText.encode("-c"), RawText.encode("--"), line);
    }

    String name() {
        return RawText.decode(argv.get(0).toByteArray());
    }

    /** The files that its name may mean, in order, by its own PATH. */
    List<ByteString> candidates() {
        String name = name();
        if (name.contains("/")) {
            return List.of(argv.get(0));
        }
        String folders = environment.stream()
                .filter(variable -> variable.startsWith(PATH))
                .findFirst()
                .map(variable -> RawText.decode(variable.substring(PATH.size()).toByteArray()))
                .orElse(DEFAULT_PATH);
        return Arrays.stream(folders.split(":", -1))
                .map(folder -> RawText.encode((folder.isEmpty() ? "." : folder) + "/" + name))
                .toList();
    }

    /** For a script that has no {@code #!} line. */
    List<ByteString> argvThroughShell(ByteString script) {
        List<ByteString> words = new ArrayList<>(List.of(RawText.encode(SHELL), RawText.encode("--"), script));
        words.addAll(argv.subList(1, argv.size()));
        return words;
    }
}
