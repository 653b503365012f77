package io.berth.runner.logs;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.v1.LogStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A node's job logs: two plain files for each attempt, which the job writes itself, or for stdout a link to the output that the job named. A missing log reads as an empty
 * one. Any thread may call this, and every method but {@link #path} blocks.
 */
public final class LogFiles {
    public static final int PIECE_BYTES = 256 << 10;

    private static final int JOBS_PER_FOLDER = 1000;
    private static final long RECENT_MILLIS = 1000;
    private static final Pattern LOG_NAME = Pattern.compile("(\\d{1,18})\\.\\d+\\.\\d+\\.(out|err)");
    private static final List<LogStream> STREAMS = List.of(LogStream.STDOUT, LogStream.STDERR);

    private final Path root;

    public LogFiles(Path root) {
        this.root = root.toAbsolutePath();
    }

    public Path path(AttemptId id, LogStream stream) {
        String suffix = switch (stream) {
            case STDOUT -> Expiry.STDOUT_SUFFIX;
            case STDERR -> Expiry.STDERR_SUFFIX;
            case LOG_STREAM_UNSPECIFIED, UNRECOGNIZED ->
                throw new IllegalArgumentException("A log is STDOUT or STDERR, got " + stream);
        };
        return root.resolve(Long.toString(id.getJob() / JOBS_PER_FOLDER)).resolve(Ids.format(id) + suffix);
    }

    /** False also if the user has removed the output that the attempt wrote to. */
    public boolean exists(AttemptId id) throws IOException {
        return LogLinks.leadsElsewhere(path(id, LogStream.STDOUT))
                ? withLog(id, LogStream.STDOUT, file -> true, false)
                : STREAMS.stream().anyMatch(stream -> Files.exists(path(id, stream)));
    }

    public long size(AttemptId id, LogStream stream) throws IOException {
        return withLog(id, stream, FileChannel::size, 0L);
    }

    /** Up to {@code maxBytes} from {@code offset}; empty past the end. */
    public ByteString read(AttemptId id, LogStream stream, long offset, int maxBytes) throws IOException {
        if (offset < 0 || maxBytes < 0) {
            throw new IllegalArgumentException("Cannot read " + maxBytes + " bytes at offset " + offset);
        }
        return withLog(id, stream, file -> read(file, offset, maxBytes), ByteString.EMPTY);
    }

    /** What there is now, up to {@link #PIECE_BYTES} of each stream. It leaves {@code running} unset. */
    public LogRead read(ReadLog request) throws IOException {
        return LogRead.newBuilder()
                .setMissing(!exists(request.getId()))
                .setStdout(piece(request, LogStream.STDOUT, request.getStdoutOffset()))
                .setStderr(piece(request, LogStream.STDERR, request.getStderrOffset()))
                .build();
    }

    /** Adds the end of each log to an attempt's result, dates the logs, and removes the attempt's files. */
    public void onEnded(AttemptStatus.Builder result) throws IOException {
        AttemptId id = result.getId();
        if (!isEmptyAndRecent(path(id, LogStream.STDOUT)) || !isEmptyAndRecent(path(id, LogStream.STDERR))) {
            result.setStdoutTail(tail(id, LogStream.STDOUT, Limits.KEPT_TAIL_BYTES));
            result.setStderrTail(tail(id, LogStream.STDERR, Limits.KEPT_TAIL_BYTES));
            markEnded(id, Instant.ofEpochMilli(result.getEndTime()));
        }
        AttemptFiles.remove(path(id, LogStream.STDOUT));
    }

    /** The last {@code maxBytes}. */
    public ByteString tail(AttemptId id, LogStream stream, int maxBytes) throws IOException {
        long size = size(id, stream);
        return size == 0 ? ByteString.EMPTY : read(id, stream, Math.max(0, size - maxBytes), maxBytes);
    }

    /** Of the jobs that have logs here, or 0. */
    public long highestJobId() throws IOException {
        if (!Files.isDirectory(root)) {
            return 0;
        }
        try (Stream<Path> files = Files.walk(root, 2)) {
            return files.map(file -> LOG_NAME.matcher(String.valueOf(file.getFileName())))
                    .filter(Matcher::matches)
                    .mapToLong(name -> Long.parseLong(name.group(1)))
                    .max()
                    .orElse(0);
        }
    }

    /** Dates the logs by the attempt's end, or those of a job that was long silent would expire early. */
    public void markEnded(AttemptId id, Instant end) throws IOException {
        for (LogStream stream : STREAMS) {
            Path log = path(id, stream);
            // A link is dated itself, as it leads to the user's own file. Dating a pipe would open it and block.
            if (Files.isSymbolicLink(log) || Files.isRegularFile(log)) {
                Files.getFileAttributeView(log, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                        .setTimes(FileTime.from(end), null, null);
            }
        }
    }

    /**
     * Deletes the logs of the attempts that ended before a time, and old empty folders.
     *
     * @param keep must hold every running attempt, since a silent one looks like an old one
     * @return how many attempts lost their logs
     */
    public int expire(Instant before, Set<AttemptId> keep) throws IOException {
        return new Expiry(before, keep.stream().map(Ids::format).collect(Collectors.toSet())).sweep(root);
    }

    /** As a short, silent job leaves it. Then there is nothing to read or to date. */
    private static boolean isEmptyAndRecent(Path log) {
        try {
            BasicFileAttributes file = Files.readAttributes(log, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return file.isRegularFile()
                    && file.size() == 0
                    && System.currentTimeMillis() - file.lastModifiedTime().toMillis() < RECENT_MILLIS
                    && !LogLinks.pointer(log).toFile().exists();
        } catch (IOException missing) {
            return false;
        }
    }

    private LogRead.Piece piece(ReadLog request, LogStream stream, long askedOffset) throws IOException {
        if (request.getStream() != stream && request.getStream() != LogStream.LOG_STREAM_UNSPECIFIED) {
            return LogRead.Piece.newBuilder().setOffset(askedOffset).build();
        }
        return withLog(
                request.getId(), stream, file -> piece(file, request, askedOffset), LogRead.Piece.getDefaultInstance());
    }

    private static LogRead.Piece piece(FileChannel file, ReadLog request, long askedOffset) throws IOException {
        long size = file.size();
        long offset = switch (request.getTailCase()) {
            case TAIL_LINES ->
                LastLines.offset(file, request.getTailLines() < 0 ? Integer.MAX_VALUE : request.getTailLines());
            case TAIL_BYTES -> Math.max(0, size - request.getTailBytes());
            // A log that is shorter than what was read from it has been truncated by its job.
            case TAIL_NOT_SET -> askedOffset > size ? 0 : askedOffset;
        };
        LogRead.Piece.Builder piece =
                LogRead.Piece.newBuilder().setOffset(offset).setSize(size);
        if (offset < size) {
            int most = request.getMaxBytes() > 0 ? Math.min(request.getMaxBytes(), PIECE_BYTES) : PIECE_BYTES;
            piece.setData(read(file, offset, (int) Math.min(size - offset, most)));
        }
        return piece.build();
    }

    private <T> T withLog(AttemptId id, LogStream stream, Reading<T> reading, T ifMissing) throws IOException {
        try (FileChannel file = LogLinks.open(path(id, stream)).orElse(null)) {
            return file == null ? ifMissing : reading.from(file);
        }
    }

    private static ByteString read(FileChannel file, long offset, int maxBytes) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate((int) Math.max(0, Math.min(maxBytes, file.size() - offset)));
        while (bytes.hasRemaining()) {
            if (file.read(bytes, offset + bytes.position()) < 0) {
                break; // The job has truncated its log.
            }
        }
        return UnsafeByteOperations.unsafeWrap(bytes.array(), 0, bytes.position());
    }

    private interface Reading<T> {
        T from(FileChannel file) throws IOException;
    }
}
