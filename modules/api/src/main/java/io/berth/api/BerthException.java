package io.berth.api;

import io.berth.api.v1.Refusal;
import java.util.Optional;

/** A refusal meant for a person: a stable code, and a sentence that names the cause and the next step. */
public final class BerthException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String sentence;

    public BerthException(ErrorCode code, String sentence) {
        super(code + ": " + sentence);
        this.code = code;
        this.sentence = sentence;
    }

    /** Reads back what {@link #getMessage} wrote, which is how a refusal crosses the bus and the network. */
    public static Optional<BerthException> parse(String message) {
        for (ErrorCode code : ErrorCode.values()) {
            String prefix = code + ": ";
            if (message.startsWith(prefix)) {
                return Optional.of(new BerthException(code, message.substring(prefix.length())));
            }
        }
        return Optional.empty();
    }

    public ErrorCode code() {
        return code;
    }

    public String sentence() {
        return sentence;
    }

    public Refusal toMessage() {
        return Refusal.newBuilder().setCode(code.name()).setMessage(sentence).build();
    }

    @Override
    public String getMessage() {
        return code + ": " + sentence;
    }
}
