package io.berth.service.tasch;

import io.berth.api.Ids;
import io.berth.api.tasch.SubmitDistributedJobRequest;
import io.berth.api.tasch.SubmitDistributedJobResponse;
import io.berth.api.tasch.SubmitJobRequest;
import io.berth.api.tasch.SubmitJobResponse;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SubmitRequest;
import io.berth.service.calls.Caller;
import io.vertx.core.Future;

/** The two ways to submit, with the meanings that Tasch gives to zero values. */
final class Submitting {
    private static final String ANONYMOUS = "anonymous";

    private Submitting() {}

    static Future<SubmitJobResponse> job(BerthCalls calls, SubmitJobRequest asked) {
        SubmitRequest.Builder request = request(
                        calls.caller(), asked.getUser(), asked.getPriority(), asked.getWalltimeSeconds())
                .setRequire(asked.getCelRequirement())
                .setCommand(asked.getCommand())
                .setGpus(asked.getGpusRequired())
                .putAllEnv(asked.getEnvVarsMap());
        return calls.submit(request)
                .map(id -> SubmitJobResponse.newBuilder()
                        .setJobId(id)
                        .setStatus(JobState.QUEUED.name())
                        .build());
    }

    static Future<SubmitDistributedJobResponse> gang(BerthCalls calls, SubmitDistributedJobRequest asked) {
        SubmitRequest.Builder request = request(
                        calls.caller(), asked.getUser(), asked.getPriority(), asked.getWalltimeSeconds())
                .setRequire(asked.getCelRequirement())
                .setCommand(asked.getCommand())
                .setGpus(asked.getGpusPerNode())
                .putAllEnv(asked.getEnvVarsMap())
                .setNodes(Math.max(1, asked.getNumNodes()))
                .setMasterPort(asked.getMasterPort());
        return calls.submit(request).map(id -> {
            SubmitDistributedJobResponse.Builder response =
                    SubmitDistributedJobResponse.newBuilder().setGroupId(id).setStatus(JobState.QUEUED.name());
            for (int rank = 0; rank < request.getNodes(); rank++) {
                response.addJobIds(Ids.task(Ids.parseJob(id), rank));
            }
            return response.build();
        });
    }

    /** A caller with a token is somebody, so their jobs are booked to them and not to "anonymous". */
    private static SubmitRequest.Builder request(Caller caller, String user, int priority, int walltimeSeconds) {
        SubmitRequest.Builder request = SubmitRequest.newBuilder()
                .setReserveFromRequire(true)
                .setUser(user.isEmpty() && caller.proof() == Caller.Proof.NONE ? ANONYMOUS : user)
                .setWalltimeSeconds(Math.max(0, walltimeSeconds));
        return priority == 0 ? request : request.setPriority(priority);
    }
}
