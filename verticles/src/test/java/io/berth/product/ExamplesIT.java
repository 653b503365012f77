package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The clients in docs/examples, run as their headers say. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason =
                "needs jq, grpcurl, protoc, and Debian's Python with grpcio and websockets: run scripts/test --all")
class ExamplesIT extends SharedNode {
    /** Debian's packages are for this one, whatever else is on the PATH. */
    private static final String PYTHON = "/usr/bin/python3";

    @Test
    void curlSubmitsAndWaits() {
        assertThat(example("sh $EXAMPLES/curl.sh http://$HTTP").succeeds().stdout())
                .endsWith("hello from " + Machine.NAME + "\nCOMPLETED\n");
    }

    @Test
    void grpcurlNeedsNoProtoFile() {
        assertThat(example("sh $EXAMPLES/grpcurl.sh $GRPC").succeeds().stdout())
                .contains("berth.v1.Berth\n", "v1.SchedulerService\n", "\"SERVING\"")
                .endsWith("hello from " + Machine.NAME + "\n");
    }

    @Test
    void pythonOverGrpcPassesOnBothStreamsAndTheExitCode() {
        Run run = example(
                        "protoc -I $EXAMPLES/../../modules/api/src/main/protobuf --python_out=. berth/v1/berth.proto && PYTHONPATH=. "
                                + PYTHON + " $EXAMPLES/grpc_client.py $GRPC sh -c 'echo out; echo err >&2; exit 3'")
                .exits(3);

        assertThat(run.stdout()).isEqualTo("out\n");
        assertThat(run.stderr()).isEqualTo("err\n");
    }

    @Test
    void pythonOverTheWebSocketFollowsAWholeSweep() {
        String output = example(PYTHON + " $EXAMPLES/sweep.py ws://$HTTP/ws 0.1 0.2 0.3")
                .succeeds()
                .stdout();

        assertThat(output)
                .hasLineCount(12)
                .contains("epoch 3 at rate 0.1", "epoch 1 at rate 0.3", "rate-0.2: COMPLETED");
    }

    private Run example(String line) {
        return machine.shell(
                "export BERTH_TOKEN=$(cat home/token); EXAMPLES=$(dirname $BERTH)/../docs/examples; HTTP=127.0.0.1:"
                        + machine.endpoint().httpPort() + "; GRPC=127.0.0.1:"
                        + machine.endpoint().grpcPort() + "; " + line);
    }
}
