package io.berth.verticles.grpc;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.service.calls.Service;
import io.grpc.reflection.v1.ServerReflectionProto;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * gRPC's reflection service, from which a client such as grpcurl learns the others without a proto file. It is written
 * here so that its calls pass the same credential check and bounds as all others.
 */
final class Reflection {
    static final String METHOD = "ServerReflectionInfo";

    /** The two versions are the same on the wire. */
    static final List<String> NAMES =
            List.of("grpc.reflection.v1.ServerReflection", "grpc.reflection.v1alpha.ServerReflection");

    /** Within the time that a request has to arrive. A client opens another stream when it has more to ask. */
    private static final long STREAM_MS = TimeUnit.SECONDS.toMillis(Limits.REQUEST_SECONDS - 1);

    private final Vertx vertx;
    private final List<ServiceDescriptor> services;
    private final Map<String, FileDescriptor> byFileName = new HashMap<>();
    private final Map<String, FileDescriptor> bySymbol = new HashMap<>();

    Reflection(Vertx vertx, List<Service> served) {
        this.vertx = vertx;
        this.services = Stream.concat(
                        served.stream().map(Service::descriptor),
                        ServerReflectionProto.getDescriptor().getServices().stream())
                .toList();
        services.forEach(service -> index(service.getFile()));
    }

    void serve(Calls calls, GrpcServerRequest<Buffer, ServerReflectionResponse> request) {
        request.pause();
        calls.serve(request, (caller, answers) -> {
            Promise<Void> done = Promise.promise();
            long timer = vertx.setTimer(STREAM_MS, fired -> done.tryComplete());
            // One question at a time, so that a client which does not read cannot pile up answers.
            request.handler(question -> Future.succeededFuture(question)
                            .compose(bytes -> answers.write(answer(
                                    Requests.parse(ServerReflectionRequest.getDefaultInstance(), bytes.getBytes()))))
                            .onSuccess(written -> request.fetch(1))
                            .onFailure(done::tryFail))
                    .exceptionHandler(failure -> done.tryFail(Requests.malformed()))
                    .endHandler(end -> done.tryComplete())
                    .fetch(1);
            return done.future().andThen(settled -> vertx.cancelTimer(timer));
        });
    }

    private ServerReflectionResponse answer(ServerReflectionRequest question) {
        ServerReflectionResponse.Builder answer = ServerReflectionResponse.newBuilder()
                .setValidHost(question.getHost())
                .setOriginalRequest(question);
        switch (question.getMessageRequestCase()) {
            case LIST_SERVICES ->
                services.forEach(service -> answer.getListServicesResponseBuilder()
                        .addServiceBuilder()
                        .setName(service.getFullName()));
            case FILE_BY_FILENAME -> addFile(answer, byFileName.get(question.getFileByFilename()));
            case FILE_CONTAINING_SYMBOL -> addFile(answer, bySymbol.get(question.getFileContainingSymbol()));
            case ALL_EXTENSION_NUMBERS_OF_TYPE ->
                answer.getAllExtensionNumbersResponseBuilder().setBaseTypeName(question.getAllExtensionNumbersOfType());
            default -> addFile(answer, null);
        }
        return answer.build();
    }

    private static void addFile(ServerReflectionResponse.Builder answer, @Nullable FileDescriptor file) {
        if (file == null) {
            answer.getErrorResponseBuilder()
                    .setErrorCode(ErrorCode.NOT_FOUND.grpcStatus())
                    .setErrorMessage("this node has no such file or symbol");
        } else {
            withImports(file)
                    .distinct()
                    .forEach(each -> answer.getFileDescriptorResponseBuilder()
                            .addFileDescriptorProto(each.toProto().toByteString()));
        }
    }

    private static Stream<FileDescriptor> withImports(FileDescriptor file) {
        return Stream.concat(Stream.of(file), file.getDependencies().stream().flatMap(Reflection::withImports));
    }

    private void index(FileDescriptor root) {
        withImports(root).forEach(file -> {
            byFileName.put(file.getName(), file);
            Stream.<Stream<? extends GenericDescriptor>>of(
                            file.getServices().stream(),
                            file.getServices().stream().flatMap(service -> service.getMethods().stream()),
                            file.getEnumTypes().stream(),
                            file.getMessageTypes().stream().flatMap(Reflection::withNested))
                    .flatMap(symbols -> symbols)
                    .forEach(symbol -> bySymbol.put(symbol.getFullName(), file));
        });
    }

    private static Stream<GenericDescriptor> withNested(Descriptor message) {
        return Stream.concat(
                Stream.concat(Stream.of(message), message.getEnumTypes().stream()),
                message.getNestedTypes().stream().flatMap(Reflection::withNested));
    }
}
