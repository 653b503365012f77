package io.berth.batch.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import io.berth.api.BerthException;
import io.berth.api.v1.Script;
import io.berth.api.v1.SubmitRequest;

/** Reads a script as if it were submitted from /work. In the text, ~~ ends a line. */
final class Submitted {
    private Submitted() {}

    static ScriptJobs read(String text, String options) {
        return read(ByteString.copyFromUtf8(text.replace("~~", "\n")), options);
    }

    static ScriptJobs read(ByteString text, String options) {
        return ScriptJobs.of(
                request("caller { directory: '/work' environment: ['HOME=/home/a', 'A=1', 'B=2'] } " + options)
                        .toBuilder()
                        .setScript(Script.newBuilder().setFile("jobs/job.sh").setRawText(text))
                        .build());
    }

    static SubmitRequest job(String text) {
        return read(text, "").requests().get(0);
    }

    static SubmitRequest request(String fields) {
        try {
            return TextFormat.parse(fields, SubmitRequest.class);
        } catch (TextFormat.ParseException e) {
            throw new AssertionError(e);
        }
    }

    static void assertMeans(String line, String fields) {
        ScriptJobs jobs = read("#!/bin/bash~~" + line + "~~true", "");

        assertThat(essence(jobs.requests().get(0))).isEqualTo(request(fields == null ? "" : fields));
        assertThat(jobs.warnings()).isEmpty();
    }

    static void assertWarns(String line, String words) {
        assertThat(read("#!/bin/bash~~" + line + "~~true", "").warnings())
                .singleElement()
                .asString()
                .startsWith("jobs/job.sh:2: ")
                .contains(words);
    }

    static void assertIsRefused(String line, String words) {
        assertThatThrownBy(() -> job("#!/bin/bash~~~~" + line + "~~true"))
                .isInstanceOf(BerthException.class)
                .hasMessageContainingAll("jobs/job.sh:3: ", words);
    }

    /** Without what every job has, so that a test names only what its directives say. */
    static SubmitRequest essence(SubmitRequest job) {
        SubmitRequest.Builder essence = job.toBuilder().clearScript().clearCaller();
        if (job.getCpus() == 1) {
            essence.clearCpus();
        }
        return (job.getName().equals("job.sh") ? essence.clearName() : essence).build();
    }
}
