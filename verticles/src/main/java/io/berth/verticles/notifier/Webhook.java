package io.berth.verticles.notifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.berth.api.v1.Job;
import io.berth.config.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** Posts each notice to one URL and nowhere else. The URL may be a secret, so only its host is ever shown. */
final class Webhook implements Hook {
    static final List<Duration> BACK_OFFS =
            List.of(Duration.ofSeconds(1), Duration.ofSeconds(4), Duration.ofSeconds(16));

    private static final int TOO_MANY_REQUESTS = 429;

    private final URI url;
    private final Duration timeout;
    private final List<Duration> backOffs;

    /** Made on first use, because loading the trusted certificates would slow the node's start. */
    private final Supplier<HttpClient> client = Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build());

    private record Failure(String problem, boolean mayPass) {}

    Webhook(URI url, Duration timeout, List<Duration> backOffs) {
        this.url = url;
        this.timeout = timeout;
        this.backOffs = backOffs;
    }

    @Override
    public String name() {
        return "the webhook on " + url.getHost();
    }

    @Override
    public Optional<String> tell(Job job) throws InterruptedException {
        HttpRequest request = request(job);
        Optional<Failure> failure = post(request);
        for (Duration backOff : backOffs) {
            if (failure.filter(Failure::mayPass).isEmpty()) {
                break;
            }
            Thread.sleep(backOff.toMillis());
            failure = post(request);
        }
        return failure.map(Failure::problem);
    }

    private HttpRequest request(Job job) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(timeout)
                .header("Content-Type", "application/json")
                .header("User-Agent", "berth")
                .POST(BodyPublishers.ofByteArray(Notices.json(job)));
        // The client would silently leave out a name and password in the URL.
        String user = url.getUserInfo();
        if (user != null) {
            String credentials = user.contains(":") ? user : user + ":";
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        }
        return request.build();
    }

    private Optional<Failure> post(HttpRequest request) throws InterruptedException {
        try {
            // The timeout covers the headers only, so the body is never waited for.
            HttpResponse<InputStream> response = client.get().send(request, BodyHandlers.ofInputStream());
            response.body().close();
            return judge(response.statusCode());
        } catch (IOException failure) {
            return Optional.of(new Failure(describe(failure), true));
        }
    }

    private static Optional<Failure> judge(int status) {
        String answer = "it answered " + status;
        return switch (status / 100) {
            case 2 -> Optional.empty();
            case 3 -> Optional.of(new Failure(answer + ", and redirects are not followed", false));
            case 5 -> Optional.of(new Failure(answer, true));
            default -> Optional.of(new Failure(answer, status == TOO_MANY_REQUESTS));
        };
    }

    /** Not by the exception's message, which can quote a server that echoes the URL. */
    private String describe(IOException failure) {
        if (failure instanceof HttpTimeoutException) {
            return "it did not answer within " + Durations.format(timeout);
        }
        if (Throwables.getRootCause(failure) instanceof UnresolvedAddressException) {
            return "its name cannot be resolved";
        }
        if (failure instanceof ConnectException) {
            return "it cannot be connected to";
        }
        if (failure instanceof SSLException) {
            return "TLS failed; check that it speaks https with a certificate that Java trusts";
        }
        return "the connection ended without an HTTP answer";
    }
}
