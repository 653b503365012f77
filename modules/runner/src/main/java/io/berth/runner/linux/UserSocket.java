package io.berth.runner.linux;

import io.berth.runner.posix.UnixSocketTransport;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * How root connects to a socket in a directory that a user controls. Connecting follows links, and the user could swap
 * one in after any check. So the entry is first hard-linked into a directory of root's, which follows nothing, and is
 * checked and used there.
 */
public final class UserSocket {
    private static final int TYPE_BITS = 0170000;
    private static final int SOCKET = 0140000;

    private UserSocket() {}

    /** The user must be unable to replace either directory, and both must be on one file system. */
    public static ByteChannel connect(Path usersDirectory, int uid, Path rootsDirectory) throws IOException {
        Path offered = usersDirectory.resolve(UnixSocketTransport.NAME);
        Path pinned = rootsDirectory.resolve(UnixSocketTransport.NAME);
        Files.deleteIfExists(pinned);
        Files.createLink(pinned, offered);
        try {
            if ((attribute(pinned, "mode") & TYPE_BITS) != SOCKET || attribute(pinned, "uid") != uid) {
                throw new IOException(offered + " is not a socket of that account's");
            }
            return new UnixSocketTransport(rootsDirectory).connect();
        } finally {
            Files.deleteIfExists(pinned);
        }
    }

    private static int attribute(Path path, String name) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
    }
}
