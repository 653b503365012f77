package io.berth.runner.os;

import java.io.IOException;
import java.nio.channels.ByteChannel;

/**
 * How a daemon reaches the supervisor of one directory. It admits only those who may read that directory. Its channels
 * block, and one thread may read while another writes.
 */
public interface Transport {
    /** Fails at once if no supervisor is listening. */
    ByteChannel connect() throws IOException;

    /** Listens until the process ends. The caller holds the directory's lock. */
    Acceptor listen() throws IOException;

    interface Acceptor {
        ByteChannel accept() throws IOException;
    }
}
