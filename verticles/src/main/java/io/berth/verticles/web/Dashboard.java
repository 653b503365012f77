package io.berth.verticles.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/**
 * Serves the dashboard's page and assets, which hold no data and so need no credential. They are read once, at the
 * start, because a build may replace the jar under a running node.
 */
final class Dashboard {
    private static final String FOLDER = "/io/berth/dashboard/";
    private static final String TEXT = "text/plain; charset=utf-8";

    /** What web-ui/tools/bundle.js writes beside the page, with the type of each. */
    private static final Map<String, String> ASSETS = Map.of(
            "app.js", "text/javascript; charset=utf-8",
            "app.css", "text/css; charset=utf-8",
            "icon.svg", "image/svg+xml",
            "inter-latin-wght-normal.woff2", "font/woff2",
            "jetbrains-mono-latin-wght-normal.woff2", "font/woff2",
            "licenses.txt", TEXT);

    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "font-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'");

    private static final Pattern TAKES_GZIP = Pattern.compile("\\bgzip\\b(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))");

    private Dashboard() {}

    static void route(Router router) {
        route(router, Dashboard::read);
    }

    /** {@code bundle} gives each file's content by its name. */
    static void route(Router router, Function<String, Optional<byte[]>> bundle) {
        Optional<byte[]> page = bundle.apply("index.html");
        if (page.isEmpty()) {
            String advice = leftOut(bundle.apply("left-out.txt"));
            router.get("/")
                    .handler(context -> describe(context.response(), TEXT)
                            .setStatusCode(HttpResponseStatus.NOT_FOUND.code())
                            .end(advice));
            return;
        }
        serve(router, "/", new Asset("text/html; charset=utf-8", page.get()));
        ASSETS.forEach((name, type) -> {
            byte[] content =
                    bundle.apply(name).orElseThrow(() -> new IllegalStateException("the dashboard lacks " + name));
            serve(router, "/assets/" + name, new Asset(type, content));
        });
    }

    private static String leftOut(Optional<byte[]> reason) {
        return "This build of Berth has no dashboard"
                + reason.map(text -> ", because " + new String(text, UTF_8).strip())
                        .orElse("")
                + ". All else works.\n\n"
                + "To add it, install Node.js 18 or later with npm, run `scripts/build --force`, and restart the node.\n";
    }

    private static void serve(Router router, String path, Asset asset) {
        router.get(path).method(HttpMethod.HEAD).handler(context -> asset.answer(context.request()));
    }

    private static HttpServerResponse describe(HttpServerResponse response, String type) {
        return response.putHeader(HttpHeaders.CONTENT_TYPE, type)
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader("content-security-policy", POLICY)
                .putHeader("x-content-type-options", "nosniff")
                .putHeader("referrer-policy", "same-origin");
    }

    private static Optional<byte[]> read(String name) {
        try (InputStream file = Dashboard.class.getResourceAsStream(FOLDER + name)) {
            return file == null ? Optional.empty() : Optional.of(file.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("could not read the dashboard's " + name, e);
        }
    }

    private static final class Asset {
        private final String type;
        private final String tag;
        private final Buffer plain;
        private final Supplier<Buffer> gzipped;

        Asset(String type, byte[] content) {
            this.type = type;
            this.tag = '"' + Hashing.farmHashFingerprint64().hashBytes(content).toString() + '"';
            this.plain = Buffer.buffer(content);
            this.gzipped = Suppliers.memoize(() -> gzip(plain));
        }

        void answer(HttpServerRequest request) {
            // Weak, since it stands for both encodings.
            HttpServerResponse response = describe(request.response(), type)
                    .putHeader(HttpHeaders.ETAG, "W/" + tag)
                    .putHeader(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
            if (header(request, HttpHeaders.IF_NONE_MATCH).contains(tag)) {
                response.setStatusCode(HttpResponseStatus.NOT_MODIFIED.code()).end();
            } else if (type.startsWith("text/")
                    && TAKES_GZIP
                            .matcher(header(request, HttpHeaders.ACCEPT_ENCODING))
                            .find()) {
                response.putHeader(HttpHeaders.CONTENT_ENCODING, "gzip").end(gzipped.get());
            } else {
                response.end(plain);
            }
        }

        private static String header(HttpServerRequest request, CharSequence name) {
            return String.join(",", request.headers().getAll(name));
        }

        private static Buffer gzip(Buffer content) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream packer = new GZIPOutputStream(packed)) {
                packer.write(content.getBytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return Buffer.buffer(packed.toByteArray());
        }
    }
}
