package io.berth.runner.linux;

import io.berth.api.records.Exit;

/** Why an attempt could not start, as a clause in lower case, and whose fault that is. */
final class StartException extends Exception {
    private static final long serialVersionUID = 1L;

    private final Exit.Kind kind;
    private final String detail;

    private StartException(Exit.Kind kind, String detail) {
        super(detail, null, false, false);
        this.kind = kind;
        this.detail = detail;
    }

    static StartException ofJob(String detail) {
        return new StartException(Exit.Kind.START_FAILED, detail);
    }

    static StartException ofNode(String detail) {
        return new StartException(Exit.Kind.NOT_STARTED, detail);
    }

    Exit exit() {
        return Exit.newBuilder().setKind(kind).setDetail(detail).build();
    }
}
