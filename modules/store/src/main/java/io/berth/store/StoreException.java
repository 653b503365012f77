package io.berth.store;

import org.jspecify.annotations.Nullable;

/** The disk could not be read or written. The message is a sentence that names the file and the fix. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean diskFull;

    StoreException(String sentence, boolean diskFull, @Nullable Throwable cause) {
        super(sentence, cause);
        this.diskFull = diskFull;
    }

    /** A full disk is the one fault that passes by itself. */
    public boolean isDiskFull() {
        return diskFull;
    }
}
