package io.berth.cli.commands;

import io.berth.api.v1.Pool;
import io.berth.cli.output.Json;
import io.berth.cli.output.PoolJson;
import io.berth.cli.output.PoolText;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "List the pools, which start workers on demand.",
            "Such a worker is a pilot, inside Slurm, PBS or Torque, or over SSH. Each pool's last error is shown too.",
            "CPUS, MEMORY, GPUS and WALLTIME are what the pool asks for each pilot."
        },
        footer = {"  berth pools", "  berth pools --json | jq -r '.[].pilots[].batch_id'"})
public final class PoolsCommand implements BerthCommand {
    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        List<Pool> pools = invocation.connect().listPools();
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> out.array(pools, PoolJson::pool));
            return OK;
        }
        PoolText.print(invocation.terminal(), pools);
        if (pools.isEmpty()) {
            invocation.terminal().say("there is no pool; the setting `pools` declares them");
        }
        return OK;
    }
}
