package io.berth.bench.speed;

import com.google.protobuf.ByteString;
import io.berth.api.v1.CallerContext;
import io.berth.api.v1.SubmitRequest;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** Requests as {@code berth submit} makes them: each with a key of its own, the caller's directory and its environment. */
final class ShellJobs implements Supplier<SubmitRequest> {
    /** About 2 KiB in all, as in a login shell with a few tools loaded. */
    private static final int VARIABLES = 40;

    private final SubmitRequest template;
    private long number;

    /** Each job has the words, and then one that no other has. */
    ShellJobs(Stage stage, String... words) {
        CallerContext.Builder caller = CallerContext.newBuilder()
                .setDirectory(ByteString.copyFromUtf8(stage.directory().toString()))
                .setOs("linux")
                .addEnvironment(ByteString.copyFromUtf8("PATH=/usr/local/bin:/usr/bin:/bin"));
        for (int variable = 1; variable < VARIABLES; variable++) {
            caller.addEnvironment(ByteString.copyFromUtf8("VARIABLE_" + variable + "=" + UUID.randomUUID()));
        }
        this.template = SubmitRequest.newBuilder()
                .addAllArgv(List.of(words))
                .setCaller(caller)
                .build();
    }

    @Override
    public SubmitRequest get() {
        return template.toBuilder()
                .addArgv("--seed=" + ++number)
                .setKey(UUID.randomUUID().toString())
                .build();
    }
}
