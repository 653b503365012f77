package io.berth.hardware;

/**
 * How one probe fared.
 *
 * @param detail a clause that follows the probe's name
 */
public record ProbeResult(String probe, Status status, String detail) {
    public enum Status {
        FOUND,
        NONE,
        ABSENT,
        FAILED
    }

    String clause() {
        return probe + " " + detail;
    }
}
