package io.berth.service.calls;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.Message;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A protobuf service with a body for each of its methods. It belongs to the verticle that opened it. */
public final class Service {
    private final ServiceDescriptor descriptor;
    private final Map<String, Method<?, ?>> byName = new LinkedHashMap<>();

    /** Throws unless the methods are exactly those that the descriptor declares. */
    public Service(ServiceDescriptor descriptor, List<Method<?, ?>> methods) {
        this.descriptor = descriptor;
        methods.forEach(method -> byName.put(method.name(), method));
        for (MethodDescriptor declared : descriptor.getMethods()) {
            Method<?, ?> method = byName.get(declared.getName());
            if (method == null || !method.prototype().getDescriptorForType().equals(declared.getInputType())) {
                throw new IllegalArgumentException(declared.getFullName() + " has no body that takes its request");
            }
        }
        if (methods.size() != descriptor.getMethods().size()) {
            throw new IllegalArgumentException(descriptor.getFullName() + " has a body that it does not declare");
        }
    }

    public ServiceDescriptor descriptor() {
        return descriptor;
    }

    public List<Method<?, ?>> methods() {
        return List.copyOf(byName.values());
    }

    public Optional<Method<?, ?>> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public boolean streams(Method<?, ?> method) {
        return descriptor.findMethodByName(method.name()).isServerStreaming();
    }

    /** For a service that is built on this one. */
    public <A extends Message> Future<A> unary(Caller caller, String name, Message request, Class<A> answerType) {
        List<A> answers = new ArrayList<>(1);
        return stream(caller, name, request, answerType, answer -> {
                    answers.add(answer);
                    return Future.succeededFuture();
                })
                .map(done -> answers.get(0));
    }

    public <A extends Message> Future<Void> stream(
            Caller caller, String name, Message request, Class<A> answerType, Sink<A> answers) {
        return call(find(name).orElseThrow(), caller, request, answer -> answers.write(answerType.cast(answer)));
    }

    @SuppressWarnings("unchecked") // The body's own cast refuses a request of another type.
    private static <Q extends Message, A extends Message> Future<Void> call(
            Method<Q, A> method, Caller caller, Message request, Sink<Message> answers) {
        return method.call(caller, (Q) request, answers::write);
    }
}
