package io.berth.runner;

/** Tells one boot of this machine from the next. */
public final class BootId {
    private BootId() {}

    public static String current() {
        return OperatingSystems.current().bootId();
    }
}
