package io.berth.config;

import java.util.Locale;

/** What a node does. A master keeps a copy of the database and may lead; a worker runs jobs. */
public enum Role {
    MASTER,
    WORKER,
    BOTH;

    /** In any letter case. Throws {@link IllegalArgumentException} for another word. */
    public static Role of(String word) {
        return valueOf(word.strip().toUpperCase(Locale.ROOT));
    }

    public boolean isMaster() {
        return this != WORKER;
    }

    public boolean isWorker() {
        return this != MASTER;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
