package io.berth.runner.accounts;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.v1.LogStream;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.wire.Fallback;
import io.berth.runner.wire.ProcessSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Replaces the daemon's directories and environment in a launch with those of the account that will run it. */
final class UserSpecs {
    private UserSpecs() {}

    static Path logs(Path usersDirectory) {
        return usersDirectory.resolve("logs");
    }

    static ProcessSpec.Builder of(ProcessSpec spec, Account account, Path usersDirectory) {
        AttemptId id = spec.getId();
        LogFiles logs = new LogFiles(logs(usersDirectory));
        ProcessSpec.Builder moved = spec.toBuilder()
                .clearOwner()
                .setStdoutPath(logs.path(id, LogStream.STDOUT).toString())
                .setStderrPath(logs.path(id, LogStream.STDERR).toString());
        List<ByteString> plain = withBasics(spec.getOwner().getVariablesList(), account);
        if (!spec.getOwner().getBroughtEnvironment()) {
            moved.clearEnvironment().addAllEnvironment(plain);
        }
        if (spec.hasFallback()) {
            Fallback daemons = spec.getFallback();
            String fresh = usersDirectory
                    .resolve("work")
                    .resolve(Ids.task(id.getJob(), id.getIndex()))
                    .toString();
            moved.setFallback(daemons.toBuilder()
                    .setDirectory(ByteString.copyFromUtf8(fresh))
                    .clearEnvironment()
                    .addAllEnvironment(plain)
                    .setNote(daemons.getNote().replace(daemons.getDirectory().toStringUtf8(), fresh)));
        }
        return moved;
    }

    private static List<ByteString> withBasics(List<ByteString> variables, Account account) {
        List<ByteString> all = new ArrayList<>();
        for (ByteString basic : account.environment()) {
            ByteString name = basic.substring(0, basic.toStringUtf8().indexOf('=') + 1);
            if (variables.stream().noneMatch(variable -> variable.startsWith(name))) {
                all.add(basic);
            }
        }
        all.addAll(variables);
        return all;
    }
}
