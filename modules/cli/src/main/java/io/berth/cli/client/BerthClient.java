package io.berth.cli.client;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.v1.CancelJobRequest;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.ClaimHereRequest;
import io.berth.api.v1.ClaimHereResponse;
import io.berth.api.v1.CreateSignInCodeRequest;
import io.berth.api.v1.CreateTokenRequest;
import io.berth.api.v1.CreateTokenResponse;
import io.berth.api.v1.DrainNodeRequest;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.api.v1.ExplainJobRequest;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.FinishHereRequest;
import io.berth.api.v1.FinishHereResponse;
import io.berth.api.v1.GetCallerRequest;
import io.berth.api.v1.GetCallerResponse;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.ListPoolsRequest;
import io.berth.api.v1.ListPoolsResponse;
import io.berth.api.v1.ListSchedulesRequest;
import io.berth.api.v1.ListSchedulesResponse;
import io.berth.api.v1.ListTasksRequest;
import io.berth.api.v1.ListTasksResponse;
import io.berth.api.v1.ListTokensRequest;
import io.berth.api.v1.ListTokensResponse;
import io.berth.api.v1.ListUsageRequest;
import io.berth.api.v1.ListUsageResponse;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.Node;
import io.berth.api.v1.Pool;
import io.berth.api.v1.RemoveScheduleRequest;
import io.berth.api.v1.RemoveScheduleResponse;
import io.berth.api.v1.RenewCertificateRequest;
import io.berth.api.v1.RenewCertificateResponse;
import io.berth.api.v1.ResumeNodeRequest;
import io.berth.api.v1.ResumeNodeResponse;
import io.berth.api.v1.ResumePoolRequest;
import io.berth.api.v1.ResumePoolResponse;
import io.berth.api.v1.RetryJobRequest;
import io.berth.api.v1.RetryJobResponse;
import io.berth.api.v1.RevokeNodeRequest;
import io.berth.api.v1.RevokeNodeResponse;
import io.berth.api.v1.RevokeTokenRequest;
import io.berth.api.v1.Schedule;
import io.berth.api.v1.SignInCode;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.Token;
import io.berth.api.v1.UpdateJobRequest;
import io.berth.api.v1.Usage;
import io.berth.api.v1.WaitJobRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The API as blocking calls. Every failure is a {@link BerthException}. The calls that are harmless to repeat, and have
 * no {@link Retry} of their caller's, wait out a failover and belong to the main thread; any thread may make the rest.
 */
public final class BerthClient {
    /** The most that one call waits for a job. */
    public static final Duration LONGEST_WAIT = Duration.ofSeconds(Limits.WAIT_SECONDS);

    /** Three times the gap that a quiet log stream leaves between its empty chunks. */
    static final Duration MAX_SILENCE = Duration.ofSeconds(30);

    private final Destination destination;
    private final GrpcWeb transport;
    private final Retry failover;

    private BerthClient(Destination destination, Consumer<String> say) {
        this.destination = destination;
        this.transport = new GrpcWeb(destination);
        this.failover = Retry.forFailover(say, destination::mayRecover);
    }

    public static BerthClient of(LocalNode node, Consumer<String> say) {
        return new BerthClient(new LocalDestination(node), say);
    }

    public static BerthClient of(Login login, Consumer<String> say) {
        return new BerthClient(new RemoteDestination(login), say);
    }

    /** One for all of a command's calls, so that a command with many waits out an outage once. */
    public Retry throughFailover() {
        return failover;
    }

    public SubmitResponse submit(SubmitRequest request) {
        return unary("Submit", SubmitEncoding.encode(request), SubmitResponse.parser(), MAX_SILENCE);
    }

    public Job getJob(String id) {
        return repeatable("GetJob", GetJobRequest.newBuilder().setId(id).build(), Job.parser());
    }

    /** Hands over one page at a time, so that a long history is never in memory at once. */
    public void listJobs(ListJobsRequest filter, Consumer<List<Job>> pages) {
        new JobListing(transport, failover, filter, pages).read();
    }

    public CancelJobResponse cancelJob(String id) {
        return repeatable("CancelJob", CancelJobRequest.newBuilder().setId(id).build(), CancelJobResponse.parser());
    }

    public void cancelJobOnce(String id) {
        unary("CancelJob", CancelJobRequest.newBuilder().setId(id).build(), CancelJobResponse.parser());
    }

    public Job updateJob(UpdateJobRequest request) {
        return repeatable("UpdateJob", request, Job.parser());
    }

    public RetryJobResponse retryJob(String id) {
        return unary("RetryJob", RetryJobRequest.newBuilder().setId(id).build(), RetryJobResponse.parser());
    }

    public void listTasks(ListTasksRequest filter, Consumer<List<Job>> pages) {
        ListTasksRequest.Builder rest = filter.toBuilder();
        do {
            ListTasksResponse page = repeatable("ListTasks", rest.build(), ListTasksResponse.parser());
            pages.accept(page.getTasksList());
            rest.setPageToken(page.getNextPageToken());
        } while (!rest.getPageToken().isEmpty());
    }

    public Explanation explainJob(String id) {
        return repeatable("ExplainJob", ExplainJobRequest.newBuilder().setId(id).build(), Explanation.parser());
    }

    public ClaimHereResponse claimHere(String id) {
        return unary("ClaimHere", ClaimHereRequest.newBuilder().setId(id).build(), ClaimHereResponse.parser());
    }

    public void finishHere(FinishHereRequest request) {
        unary("FinishHere", request, FinishHereResponse.parser());
    }

    /** The job as it is when it starts or ends, or after the timeout. */
    public Job waitForStart(String id, Duration timeout) {
        return waitJob(WaitJobRequest.newBuilder().setId(id).setUntilStarted(true), timeout);
    }

    /** The job as it is when it ends, or after the timeout. */
    public Job waitForEnd(String id, Duration timeout) {
        return waitJob(WaitJobRequest.newBuilder().setId(id), timeout);
    }

    public void streamLogs(StreamLogsRequest request, Consumer<LogChunk> chunks) {
        transport.call("StreamLogs", request.toByteArray(), LogChunk.parser(), MAX_SILENCE, chunks);
    }

    public List<Node> listNodes() {
        return repeatable("ListNodes", ListNodesRequest.getDefaultInstance(), ListNodesResponse.parser())
                .getNodesList();
    }

    /** Returns how many tasks still run there. */
    public int drainNode(String name, String reason) {
        DrainNodeRequest request =
                DrainNodeRequest.newBuilder().setName(name).setReason(reason).build();
        return repeatable("DrainNode", request, DrainNodeResponse.parser()).getRunningTasks();
    }

    public void resumeNode(String name) {
        repeatable("ResumeNode", ResumeNodeRequest.newBuilder().setName(name).build(), ResumeNodeResponse.parser());
    }

    public RenewCertificateResponse renewCertificate(String node) {
        return unary(
                "RenewCertificate",
                RenewCertificateRequest.newBuilder().setNode(node).build(),
                RenewCertificateResponse.parser());
    }

    public RevokeNodeResponse revokeNode(String name) {
        return repeatable(
                "RevokeNode", RevokeNodeRequest.newBuilder().setName(name).build(), RevokeNodeResponse.parser());
    }

    public List<Pool> listPools() {
        return repeatable("ListPools", ListPoolsRequest.getDefaultInstance(), ListPoolsResponse.parser())
                .getPoolsList();
    }

    public void resumePool(String name) {
        repeatable("ResumePool", ResumePoolRequest.newBuilder().setName(name).build(), ResumePoolResponse.parser());
    }

    public SignInCode createSignInCode() {
        return repeatable("CreateSignInCode", CreateSignInCodeRequest.getDefaultInstance(), SignInCode.parser());
    }

    /** Of the node that answered last. */
    public String host() {
        return destination.targets().get(0).address().host();
    }

    public List<Usage> listUsage() {
        return repeatable("ListUsage", ListUsageRequest.getDefaultInstance(), ListUsageResponse.parser())
                .getUsersList();
    }

    public List<Schedule> listSchedules() {
        return repeatable("ListSchedules", ListSchedulesRequest.getDefaultInstance(), ListSchedulesResponse.parser())
                .getSchedulesList();
    }

    public void removeSchedule(String name) {
        unary(
                "RemoveSchedule",
                RemoveScheduleRequest.newBuilder().setName(name).build(),
                RemoveScheduleResponse.parser());
    }

    public StopNodeResponse stopNode(StopNodeRequest request) {
        return unary("StopNode", request, StopNodeResponse.parser());
    }

    public GetCallerResponse getCaller() {
        return unary("GetCaller", GetCallerRequest.getDefaultInstance(), GetCallerResponse.parser());
    }

    /** A repeat can leave a token behind, but one that nobody has seen. */
    public CreateTokenResponse createToken(String user, boolean admin) {
        return repeatable(
                "CreateToken",
                CreateTokenRequest.newBuilder().setUser(user).setAdmin(admin).build(),
                CreateTokenResponse.parser());
    }

    public List<Token> listTokens() {
        return repeatable("ListTokens", ListTokensRequest.getDefaultInstance(), ListTokensResponse.parser())
                .getTokensList();
    }

    public Token revokeToken(String id) {
        return repeatable(
                "RevokeToken", RevokeTokenRequest.newBuilder().setId(id).build(), Token.parser());
    }

    private <T> T repeatable(String method, MessageLite request, Parser<T> parser) {
        return failover.call(() -> unary(method, request, parser));
    }

    private Job waitJob(WaitJobRequest.Builder request, Duration timeout) {
        // To the node, a timeout of zero means its longest.
        request.setTimeoutSeconds(Math.max(1, timeout.toMillis()) / 1000.0);
        return unary("WaitJob", request.build().toByteArray(), Job.parser(), MAX_SILENCE.plus(timeout));
    }

    private <T> T unary(String method, MessageLite request, Parser<T> parser) {
        return unary(method, request.toByteArray(), parser, MAX_SILENCE);
    }

    private <T> T unary(String method, byte[] request, Parser<T> parser, Duration maxSilence) {
        List<T> reply = new ArrayList<>(1);
        transport.call(method, request, parser, maxSilence, message -> {
            reply.clear();
            reply.add(message);
        });
        if (reply.isEmpty()) {
            throw new BerthException(ErrorCode.INTERNAL, "the node's answer to " + method + " was empty.");
        }
        return reply.get(0);
    }
}
