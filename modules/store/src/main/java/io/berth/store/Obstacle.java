package io.berth.store;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.DiskReply.Refusal;
import java.util.Collection;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;

/** Why one master did not do what it was asked. The message ends a sentence that begins "its disk". */
final class Obstacle extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean diskFull;

    private Obstacle(String predicate, boolean diskFull, Throwable cause) {
        super(predicate, cause, false, false);
        this.diskFull = diskFull;
    }

    private Obstacle(String predicate) {
        super(predicate, null, false, false);
        this.diskFull = false;
    }

    static Obstacle of(Refusal refusal) {
        return new Obstacle(
                switch (refusal) {
                    case NOT_A_VOTER -> "cannot vote yet";
                    case OTHER_CLUSTER -> "came from another cluster";
                    case OTHER_MASTER_COUNT -> "expected another number of masters";
                    case NEWER_EPOCH -> "had promised to follow another leader";
                    case OUT_OF_STEP, NONE, UNRECOGNIZED -> "fell out of step";
                });
    }

    static Obstacle silence() {
        return new Obstacle("did not answer");
    }

    static Obstacle of(Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof Obstacle obstacle) {
            return obstacle;
        }
        boolean full = (cause instanceof StoreException store && store.isDiskFull())
                || (cause instanceof BerthException refusal && refusal.code() == ErrorCode.DISK_FULL);
        return new Obstacle(full ? "had no space left" : "did not answer", full, cause);
    }

    static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Too many of the masters met these for the rest to be a majority. */
    static BerthException noMajority(int masters, Collection<Obstacle> obstacles) {
        String reasons =
                obstacles.stream()
                        .collect(groupingBy(Obstacle::predicate, TreeMap::new, counting()))
                        .entrySet()
                        .stream()
                        .map(reason -> reason.getValue() + " " + reason.getKey())
                        .collect(joining(" and "));
        long full = obstacles.stream().filter(obstacle -> obstacle.diskFull).count();
        boolean spaceIsEnough = full > 0 && obstacles.size() - full <= masters / 2;
        return new BerthException(
                spaceIsEnough ? ErrorCode.DISK_FULL : ErrorCode.UNAVAILABLE,
                (masters / 2 + 1) + " of the " + masters + " masters' disks must agree, but " + reasons + ". "
                        + (spaceIsEnough
                                ? "Free some space."
                                : "Check that the masters run and can reach each other."));
    }

    /** No majority can make up for the leader's own disk. */
    BerthException onOwnDisk() {
        if (diskFull && getCause() != null) {
            return new BerthException(
                    ErrorCode.DISK_FULL,
                    getCause() instanceof BerthException refusal
                            ? refusal.sentence()
                            : String.valueOf(getCause().getMessage()));
        }
        return new BerthException(ErrorCode.UNAVAILABLE, "this master's own disk " + predicate() + ". Try again.");
    }

    BerthException during(String activity) {
        return new BerthException(
                diskFull ? ErrorCode.DISK_FULL : ErrorCode.UNAVAILABLE,
                "a master's disk " + predicate() + " during " + activity + ". "
                        + (diskFull ? "Free some space." : "Try again."));
    }

    private String predicate() {
        return String.valueOf(getMessage());
    }
}
