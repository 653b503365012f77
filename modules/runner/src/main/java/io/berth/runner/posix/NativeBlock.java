package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import io.berth.runner.os.StartException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Memory from malloc. JNA's own {@code Memory} may start a thread, which fails when the node is out of processes. */
record NativeBlock(Pointer pointer) implements AutoCloseable {
    static NativeBlock allocate(int bytes) throws StartException {
        long address = Native.malloc(bytes);
        if (address == 0) {
            throw StartException.ofNode("the node is out of memory");
        }
        return new NativeBlock(new Pointer(address));
    }

    /** A null-terminated array of C strings, as exec takes. */
    @SuppressWarnings("ByteBufferBackingArray") // The buffer is allocated here.
    static NativeBlock ofStrings(List<ByteString> strings) throws StartException {
        int tableBytes = (strings.size() + 1) * Long.BYTES;
        int size = tableBytes
                + strings.stream().mapToInt(string -> string.size() + 1).sum();
        NativeBlock block = allocate(size);
        ByteBuffer image = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
        int offset = tableBytes;
        for (ByteString string : strings) {
            image.putLong(Pointer.nativeValue(block.pointer) + offset);
            string.copyTo(image.array(), offset);
            offset += string.size() + 1;
        }
        block.pointer.write(0, image.array(), 0, size);
        return block;
    }

    @Override
    public void close() {
        Native.free(Pointer.nativeValue(pointer));
    }
}
