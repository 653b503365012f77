package io.berth.cli.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import io.berth.api.v1.SubmitRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Serializes a submission without protobuf's descriptors. The generated code loads them all for the sake of the map
 * {@code env}, even when it is empty, which makes every submission start noticeably later. The command line sends
 * only the raw forms of the command, directory and variables; a test fails if any other field is missing here.
 */
final class SubmitEncoding {
    private SubmitEncoding() {}

    static byte[] encode(SubmitRequest request) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        try {
            writeFields(request, out);
            out.flush();
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return bytes.toByteArray();
    }

    private static void writeFields(SubmitRequest request, CodedOutputStream out) throws IOException {
        for (ByteString word : request.getRawArgvList()) {
            out.writeBytes(SubmitRequest.RAW_ARGV_FIELD_NUMBER, word);
        }
        out.writeBool(SubmitRequest.RAW_SHELL_FIELD_NUMBER, request.getRawShell());
        out.writeString(SubmitRequest.NAME_FIELD_NUMBER, request.getName());
        out.writeString(SubmitRequest.USER_FIELD_NUMBER, request.getUser());
        if (request.hasPriority()) {
            out.writeInt32(SubmitRequest.PRIORITY_FIELD_NUMBER, request.getPriority());
        }
        out.writeDouble(SubmitRequest.GPUS_FIELD_NUMBER, request.getGpus());
        if (request.hasCpus()) {
            out.writeDouble(SubmitRequest.CPUS_FIELD_NUMBER, request.getCpus());
        }
        out.writeUInt32(SubmitRequest.MEMORY_MB_FIELD_NUMBER, request.getMemoryMb());
        out.writeString(SubmitRequest.REQUIRE_FIELD_NUMBER, request.getRequire());
        out.writeUInt32(SubmitRequest.WALLTIME_SECONDS_FIELD_NUMBER, request.getWalltimeSeconds());
        out.writeBytes(SubmitRequest.RAW_CWD_FIELD_NUMBER, request.getRawCwd());
        for (ByteString variable : request.getRawEnvList()) {
            out.writeBytes(SubmitRequest.RAW_ENV_FIELD_NUMBER, variable);
        }
        if (request.hasCaller()) {
            out.writeMessage(SubmitRequest.CALLER_FIELD_NUMBER, request.getCaller());
        }
        out.writeString(SubmitRequest.KEY_FIELD_NUMBER, request.getKey());
    }
}
