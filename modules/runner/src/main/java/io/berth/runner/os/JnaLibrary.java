package io.berth.runner.os;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** Keeps JNA's native half unpacked in the supervisor's directory, so that a start needs no free space. */
public final class JnaLibrary {
    private static final long ROOM_TO_UNPACK_BYTES = 1 << 20;

    private JnaLibrary() {}

    /** Must run before JNA is first used. */
    public static void prepare(Path directory) {
        // Otherwise JNA runs ldconfig, to learn of libraries that are not needed here.
        System.setProperty("jna.platform.library.path", "");
        String name = "jnidispatch-" + Native.VERSION_NATIVE + "-" + Platform.RESOURCE_PREFIX;
        Path library = directory.resolve(System.mapLibraryName(name));
        try {
            if (Files.notExists(library)) {
                unpack(library);
            }
            System.setProperty("jna.boot.library.path", directory.toString());
            System.setProperty("jna.boot.library.name", name);
        } catch (IOException full) {
            Stream.of(System.getProperty("java.io.tmpdir"), "/dev/shm")
                    .filter(folder -> new File(folder).getUsableSpace() > ROOM_TO_UNPACK_BYTES)
                    .findFirst()
                    .ifPresent(folder -> System.setProperty("jna.tmpdir", folder));
        }
    }

    private static void unpack(Path library) throws IOException {
        String file = System.mapLibraryName("jnidispatch").replace(".dylib", ".jnilib");
        String resource = "/com/sun/jna/" + Platform.RESOURCE_PREFIX + "/" + file;
        Path partial = library.resolveSibling("jnidispatch.partial");
        try {
            try (InputStream packed = Platform.class.getResourceAsStream(resource);
                    FileOutputStream unpacked = new FileOutputStream(partial.toFile())) {
                if (packed == null) {
                    throw new IOException("JNA has no " + resource);
                }
                packed.transferTo(unpacked);
                unpacked.getFD().sync(); // Half a library would crash every later supervisor.
            }
            // Only once it is closed, since Windows cannot rename an open file.
            Files.move(partial, library, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
