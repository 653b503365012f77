package io.berth.verticles.worker;

import io.berth.api.Scripts;
import io.berth.api.bus.Launch;
import io.berth.api.bus.Rendezvous;
import java.util.Map;

/** What tells a rank where it stands and where to meet the others. Pure. */
final class GangVariables {
    private GangVariables() {}

    static void apply(Map<String, String> variables, Launch launch) {
        Rendezvous rendezvous = launch.getRendezvous();
        variables.put("BERTH_HOSTS", String.join(",", rendezvous.getHostsList()));
        if (Scripts.runsOnce(launch.getSpec())) {
            // Such a script sets the others itself, and PyTorch would take ours for its own.
            return;
        }
        String rank = Integer.toString(launch.getId().getIndex());
        String nodes = Integer.toString(rendezvous.getHostsCount());
        String address = rendezvous.getHosts(0);
        String port = Integer.toString(rendezvous.getPort());
        int gpus = launch.getGrant().getGpusCount();

        variables.put("RANK", rank);
        variables.put("NODE_RANK", rank);
        variables.put("LOCAL_RANK", "0");
        variables.put("WORLD_SIZE", nodes);
        variables.put("NNODES", nodes);
        variables.put("NPROC_PER_NODE", Integer.toString(gpus));
        variables.put("MASTER_ADDR", address);
        variables.put("MASTER_PORT", port);

        // torchrun reads none of the above, but takes the default of each flag from PET_<FLAG>.
        variables.put("PET_NNODES", nodes);
        variables.put("PET_NODE_RANK", rank);
        variables.put("PET_NPROC_PER_NODE", Integer.toString(Math.max(1, gpus)));
        variables.put("PET_MASTER_ADDR", address.contains(":") ? "[" + address + "]" : address);
        variables.put("PET_MASTER_PORT", port);
    }
}
