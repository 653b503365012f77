package io.berth.runner.logs;

import com.google.protobuf.ByteString;
import io.berth.config.PrivateFiles;
import io.berth.runner.wire.AttemptFile;
import io.berth.runner.wire.Output;
import io.berth.runner.wire.ProcessSpec;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that an attempt brings along, such as a job script. The supervisor writes them beside the logs, as the job's
 * account, so only it knows their paths: a spec has placeholders in its words and variables. They go when the attempt ends.
 */
public final class AttemptFiles {
    /** Stands for the folder. */
    public static final String FOLDER = "<the folder of this attempt>";

    /** Stands for the directory that the attempt runs in, which may be a fresh one. */
    public static final String DIRECTORY = "<the directory of this attempt>";

    private static final String PROGRAMS = "bin";

    private static final Pattern SUFFIX = Pattern.compile("\\.\\w+$");

    private AttemptFiles() {}

    /** Returns the spec with its placeholders filled in. The folder also gets {@code java} and {@code class-path}, by which the job can run Berth's classes. */
    public static ProcessSpec write(ProcessSpec spec) throws IOException {
        if (spec.getFilesCount() == 0) {
            return spec;
        }
        Path folder = beside(Path.of(spec.getStdoutPath()));
        PrivateFiles.createDirectory(Objects.requireNonNull(folder.getParent()));
        PrivateFiles.createDirectory(folder);
        for (AttemptFile file : spec.getFilesList()) {
            Path path = folder.resolve(file.getPath());
            Files.createDirectories(Objects.requireNonNull(path.getParent()));
            Files.write(path, file.getContent().toByteArray());
            if (isProgram(file) && !path.toFile().setExecutable(true)) {
                throw new IOException(path + " cannot be made executable");
            }
        }
        Files.writeString(
                folder.resolve("java"),
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Files.writeString(folder.resolve("class-path"), System.getProperty("java.class.path"));
        return filled(spec, ByteString.copyFromUtf8(folder.toString()).toString(StandardCharsets.ISO_8859_1));
    }

    /** The spec with its outputs' paths made absolute. */
    public static ProcessSpec withOutputsIn(ByteString directory, ProcessSpec spec) {
        if (spec.getFilesCount() == 0) {
            return spec;
        }
        ProcessSpec.Builder placed = spec.toBuilder();
        if (spec.hasOutput()) {
            placed.setOutput(in(directory, spec.getOutput()));
        }
        if (spec.hasErrorOutput()) {
            placed.setErrorOutput(in(directory, spec.getErrorOutput()));
        }
        return placed.build();
    }

    /** Of the attempt that has this log. Links are not followed. */
    static void remove(Path log) throws IOException {
        Path folder = beside(log);
        // The first look spares most attempts the exception inside the second.
        if (folder.toFile().exists() && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            } catch (UncheckedIOException e) {
                throw new IOException(e);
            }
        }
    }

    private static Path beside(Path log) {
        return log.resolveSibling(
                SUFFIX.matcher(String.valueOf(log.getFileName())).replaceFirst(".files"));
    }

    private static boolean isProgram(AttemptFile file) {
        return file.getPath().startsWith(PROGRAMS + "/");
    }

    private static Output in(ByteString directory, Output output) {
        return new File(output.getPath().toStringUtf8()).isAbsolute()
                ? output
                : output.toBuilder()
                        .setPath(directory.concat(ByteString.copyFromUtf8("/")).concat(output.getPath()))
                        .build();
    }

    private static ProcessSpec filled(ProcessSpec spec, String folder) {
        boolean programs = spec.getFilesList().stream().anyMatch(AttemptFiles::isProgram);
        ProcessSpec.Builder filled = spec.toBuilder()
                .clearArgv()
                .addAllArgv(fill(spec.getArgvList(), folder, spec.getDirectory()))
                .clearEnvironment()
                .addAllEnvironment(fill(
                        programs ? withPrograms(spec.getEnvironmentList()) : spec.getEnvironmentList(),
                        folder,
                        spec.getDirectory()));
        if (spec.hasFallback()) {
            List<ByteString> variables = spec.getFallback().getEnvironmentList();
            filled.getFallbackBuilder()
                    .clearEnvironment()
                    .addAllEnvironment(fill(
                            programs ? withPrograms(variables) : variables,
                            folder,
                            spec.getFallback().getDirectory()));
        }
        return filled.build();
    }

    private static List<ByteString> withPrograms(List<ByteString> environment) {
        ByteString name = ByteString.copyFromUtf8("PATH=");
        ByteString path = environment.stream()
                .filter(variable -> variable.startsWith(name))
                .findFirst()
                .map(variable -> variable.substring(name.size()))
                .orElse(ByteString.copyFromUtf8("/usr/local/bin:/usr/bin:/bin"));
        return Stream.concat(
                        environment.stream().filter(variable -> !variable.startsWith(name)),
                        Stream.of(name.concat(ByteString.copyFromUtf8(FOLDER + "/" + PROGRAMS + ":"))
                                .concat(path)))
                .toList();
    }

    /** As ISO 8859-1 text, which maps every byte to itself. */
    private static List<ByteString> fill(List<ByteString> words, String folder, ByteString directory) {
        return words.stream()
                .map(word -> ByteString.copyFrom(
                        word.toString(StandardCharsets.ISO_8859_1)
                                .replace(FOLDER, folder)
                                .replace(DIRECTORY, directory.toString(StandardCharsets.ISO_8859_1)),
                        StandardCharsets.ISO_8859_1))
                .toList();
    }
}
