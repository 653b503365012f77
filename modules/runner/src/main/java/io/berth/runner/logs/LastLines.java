package io.berth.runner.logs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Finds the last lines of a file by reading backwards, in constant memory and bounded time. */
final class LastLines {
    private static final int BLOCK_BYTES = 64 << 10;
    private static final long MAX_BYTES_PER_LINE = 1 << 20;
    private static final long MAX_BYTES = 256 << 20;

    private LastLines() {}

    /** LF, CR LF and a lone CR each end a line. The answer is at most 1 MiB a line, and 256 MiB in all, before the end. */
    static long offset(FileChannel file, int lines) throws IOException {
        long size = file.size();
        long floor = Math.max(0, size - Math.min(Math.max(lines, 0) * MAX_BYTES_PER_LINE, MAX_BYTES));
        ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
        int found = 0;
        byte following = 0;
        for (long end = size; end > floor; end -= BLOCK_BYTES) {
            long start = Math.max(floor, end - BLOCK_BYTES);
            block.clear().limit((int) (end - start));
            while (block.hasRemaining()) {
                if (file.read(block, start + block.position()) < 0) {
                    return file.size(); // The job has truncated its log.
                }
            }
            for (int i = block.limit() - 1; i >= 0; i--) {
                byte current = block.get(i);
                boolean endsLine = current == '\n' || (current == '\r' && following != '\n');
                long next = start + i + 1;
                if (endsLine && next < size && ++found == lines) {
                    return next;
                }
                following = current;
            }
        }
        return floor;
    }
}
