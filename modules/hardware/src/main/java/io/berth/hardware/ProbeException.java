package io.berth.hardware;

/** A tool gave no usable answer. The message is a clause that follows the tool's name, such as "wrote no JSON". */
final class ProbeException extends Exception {
    private static final long serialVersionUID = 1L;

    ProbeException(String clause) {
        super(clause);
    }

    ProbeException(String clause, Throwable cause) {
        super(clause, cause);
    }

    String clause() {
        return String.valueOf(getMessage());
    }
}
