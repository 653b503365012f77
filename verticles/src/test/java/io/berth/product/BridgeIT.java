package io.berth.product;

import static io.berth.product.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.Pilots;
import io.berth.api.bus.FromPilot;
import io.berth.api.bus.LogCopy;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotRoute;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.ToPilot;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptStatus;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.client.GrpcClientRequest;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** What a bridge makes of a pilot that breaks the rules. */
@Lengthy
class BridgeIT extends SharedBridge {

    @Test
    void nothingIsHeardBeforeTheKnockOrAfterTheDismissal() throws InterruptedException {
        PilotTicket.Builder ticket = head.ticket("early");
        assertThat(new Line(ticket).ask(running(1)).getRefusal()).startsWith("UNAUTHENTICATED");

        Line line = new Line(ticket).knock();
        head.dismiss("early");
        assertThat(line.next().getRefusal()).startsWith("FORBIDDEN");
        line.send(running(1));
        line.awaitDrop();

        assertThat(new Line(ticket).ask(knock(ticket)).getRefusal()).startsWith("UNAUTHENTICATED");
        assertThat(head.reportsOf("early")).isEmpty();
    }

    @Test
    void pilotSpeaksOnlyForItselfAndWritesOnlyItsOwnLogs() throws InterruptedException {
        Line honest = new Line(head.ticket("honest")).knock();
        Line liar = new Line(head.ticket("liar")).knock();
        honest.ask(running(2));
        honest.ask(log(2, "true"));

        assertThat(liar.ask(log(2, "fake")).getRefusal()).contains("does not run on this pilot");
        FromPilot.Builder claim = running(2);
        claim.getReportBuilder().setNode(head.awaitReport("honest").getNode());
        liar.ask(claim);
        liar.ask(log(2, "fake"));

        assertThat(head.reportsOf("honest")).hasSize(1);
        assertThat(head.awaitReport("liar").getNode().getId()).isEqualTo("head/liar");
        assertThat(head.stdout("honest", 2)).isEqualTo("true");
    }

    @Test
    void followerIsWokenByTheNextPiece() throws InterruptedException, TimeoutException {
        Line line = new Line(head.ticket("chatty")).knock();
        line.ask(running(3));
        Future<LogRead> waiting = head.read("chatty", 3, 0, 600_000);

        line.ask(log(3, "news"));

        assertThat(waiting.await(1, TimeUnit.MINUTES).getStdout().getData().toStringUtf8())
                .isEqualTo("news");
    }

    @Test
    void secondConnectionOfAPilotReplacesTheFirst() throws InterruptedException {
        PilotTicket.Builder ticket = head.ticket("twice");
        Line first = new Line(ticket).knock();
        Line second = new Line(ticket).knock();

        first.awaitDrop();
        head.announceNewLeader();
        assertThat(second.next().hasLeaderChanged()).isTrue();
    }

    @Test
    void tooMuchIsDroppedAndMuchLessIsTooMuchFromAStranger() throws InterruptedException {
        PilotTicket.Builder ticket = head.ticket("big");
        Line stranger = new Line(ticket);
        stranger.send(knock(ticket.clone().setToken("x".repeat(1 << 20))));
        stranger.awaitDrop();
        assertThat(head.knocks).allMatch(token -> token.length() < 100);

        Line line = new Line(ticket).knock();
        line.ask(running(4));
        assertThat(line.ask(log(4, "x".repeat(1 << 20))).hasCopied()).isTrue();
        line.send(log(4, "x".repeat(Pilots.MESSAGE_BYTES)));
        line.awaitDrop();
    }

    private static FromPilot.Builder knock(PilotTicket.Builder ticket) {
        return FromPilot.newBuilder().setKnock(PilotKnock.newBuilder().setToken(ticket.getToken()));
    }

    private static FromPilot.Builder running(long job) {
        return FromPilot.newBuilder()
                .setReport(WorkerReport.newBuilder()
                        .addAttempts(AttemptStatus.newBuilder().setId(Ids.attempt(job, 0, 1))));
    }

    private static FromPilot.Builder log(long job, String text) {
        return FromPilot.newBuilder()
                .setLog(LogCopy.newBuilder()
                        .setId(Ids.attempt(job, 0, 1))
                        .setStdout(LogRead.Piece.newBuilder()
                                .setData(ByteString.copyFromUtf8(text))
                                .setSize(text.length())));
    }

    /** A stream on a connection of its own. */
    private final class Line {
        private final PilotTicket.Builder ticket;
        private final GrpcClient client;
        private final GrpcClientRequest<FromPilot, ToPilot> stream;
        private final BlockingQueue<ToPilot> heard = new LinkedBlockingQueue<>();
        private volatile boolean dropped;

        Line(PilotTicket.Builder ticket) {
            this.ticket = ticket;
            PilotRoute route = ticket.getRoute();
            client = GrpcClient.client(
                    head.vertx,
                    new HttpClientOptions()
                            .setSsl(true)
                            .setUseAlpn(true)
                            .setVerifyHost(false)
                            .setTrustOptions(
                                    new PemTrustOptions().addCertValue(Buffer.buffer(route.getAuthorityPem()))));
            stream = client.request(
                            SocketAddress.inetSocketAddress(route.getPort(), route.getHost()),
                            ServiceMethod.<FromPilot, ToPilot>client(
                                    ServiceName.create(Pilots.SERVICE),
                                    Pilots.METHOD,
                                    GrpcMessageEncoder.encoder(),
                                    GrpcMessageDecoder.decoder(ToPilot.getDefaultInstance())))
                    .await();
            stream.connection().closeHandler(closed -> dropped = true);
            stream.response().onSuccess(response -> response.handler(heard::add));
        }

        Line knock() throws InterruptedException {
            assertThat(ask(BridgeIT.knock(ticket)).getRefusal()).isEmpty();
            return this;
        }

        void send(FromPilot.Builder message) {
            var unused = stream.write(message.setCall(1).build());
        }

        ToPilot ask(FromPilot.Builder message) throws InterruptedException {
            send(message);
            return next();
        }

        ToPilot next() throws InterruptedException {
            return Objects.requireNonNull(heard.poll(1, TimeUnit.MINUTES), "no answer");
        }

        void awaitDrop() {
            eventually(() -> dropped);
            client.close().await();
        }
    }
}
