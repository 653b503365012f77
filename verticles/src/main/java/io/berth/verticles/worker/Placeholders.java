package io.berth.verticles.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import io.berth.api.bus.Launch;
import io.berth.api.records.AttemptId;
import io.berth.runner.wire.Output;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Fills in names such as <code>{gpus}</code>, and leaves every other byte as it is. Pure. */
final class Placeholders {
    /** After a dollar sign, the braces are the shell's. */
    private static final Pattern IN_COMMAND = Pattern.compile("(?<!\\$)\\{([a-z]+)\\}");

    private static final Pattern IN_PATH = Pattern.compile("\\{([a-z]+)\\}");

    private Placeholders() {}

    /** Only an array has an index, so a plain job's <code>f"{index}"</code> is left to Python. */
    static List<ByteString> command(Launch launch) {
        Map<String, Object> values = new HashMap<>();
        values.put("gpus", launch.getGrant().getGpusCount());
        if (launch.getSpec().hasArray()) {
            values.put("index", Integer.toUnsignedString(launch.getId().getIndex()));
        }
        return launch.getSpec().getArgvList().stream()
                .map(word -> fill(word, IN_COMMAND, values))
                .toList();
    }

    static Output output(ByteString template, AttemptId id) {
        Map<String, Object> values =
                Map.of("id", id.getJob(), "index", Integer.toUnsignedString(id.getIndex()), "attempt", id.getNumber());
        return Output.newBuilder()
                .setPath(fill(template, IN_PATH, values))
                .setSharedByAttempts(!template.toString(ISO_8859_1).contains("{attempt}"))
                .build();
    }

    private static ByteString fill(ByteString text, Pattern placeholder, Map<String, ?> values) {
        String filled = placeholder.matcher(text.toString(ISO_8859_1)).replaceAll(match -> {
            Object value = values.get(match.group(1));
            return value == null ? match.group() : value.toString();
        });
        return ByteString.copyFrom(filled, ISO_8859_1);
    }
}
