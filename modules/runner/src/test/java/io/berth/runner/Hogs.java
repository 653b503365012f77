package io.berth.runner;

/** Shell that uses memory, with tools that every system has. */
public final class Hogs {
    private Hogs() {}

    /** Fills that much, prints a line, and holds it until it is killed. */
    public static String holding(int mebibytes) {
        return "dd if=/dev/zero bs=" + mebibytes
                + "M count=1 iflag=fullblock | { head -c 1 >/dev/null; echo $$; exec sleep 600; }";
    }

    /** Fills that much and ends at once. */
    public static String touching(int mebibytes) {
        return "dd if=/dev/zero of=/dev/null bs=" + mebibytes + "M count=1 iflag=fullblock";
    }
}
