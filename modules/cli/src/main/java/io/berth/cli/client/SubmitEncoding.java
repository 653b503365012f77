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
            writeJob(request, out);
            writePlacement(request, out);
            writeTiming(request, out);
            writeTasks(request, out);
            out.flush();
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return bytes.toByteArray();
    }

    private static void writeJob(SubmitRequest request, CodedOutputStream out) throws IOException {
        for (ByteString word : request.getRawArgvList()) {
            out.writeBytes(SubmitRequest.RAW_ARGV_FIELD_NUMBER, word);
        }
        out.writeBool(SubmitRequest.RAW_SHELL_FIELD_NUMBER, request.getRawShell());
        if (request.hasScript()) {
            out.writeMessage(SubmitRequest.SCRIPT_FIELD_NUMBER, request.getScript());
        }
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
        out.writeBytes(SubmitRequest.OUTPUT_FIELD_NUMBER, request.getOutput());
        out.writeUInt32(SubmitRequest.HERE_PID_FIELD_NUMBER, request.getHerePid());
        out.writeBool(SubmitRequest.DRY_RUN_FIELD_NUMBER, request.getDryRun());
    }

    private static void writePlacement(SubmitRequest request, CodedOutputStream out) throws IOException {
        out.writeUInt32(SubmitRequest.GPU_MEMORY_MB_FIELD_NUMBER, request.getGpuMemoryMb());
        out.writeBool(SubmitRequest.GPU_SLOT_FIELD_NUMBER, request.getGpuSlot());
        out.writeString(SubmitRequest.GPU_MODEL_FIELD_NUMBER, request.getGpuModel());
        for (int index : request.getPreferGpusList()) {
            out.writeUInt32(SubmitRequest.PREFER_GPUS_FIELD_NUMBER, index);
        }
        for (int index : request.getForceGpusList()) {
            out.writeUInt32(SubmitRequest.FORCE_GPUS_FIELD_NUMBER, index);
        }
        out.writeBool(SubmitRequest.EXCLUSIVE_FIELD_NUMBER, request.getExclusive());
        out.writeString(SubmitRequest.PREFER_FIELD_NUMBER, request.getPrefer());
        out.writeBool(SubmitRequest.RESERVE_FROM_REQUIRE_FIELD_NUMBER, request.getReserveFromRequire());
    }

    private static void writeTiming(SubmitRequest request, CodedOutputStream out) throws IOException {
        if (request.hasRetries()) {
            out.writeUInt32(SubmitRequest.RETRIES_FIELD_NUMBER, request.getRetries());
        }
        out.writeBool(SubmitRequest.HOLD_FIELD_NUMBER, request.getHold());
        out.writeUInt32(SubmitRequest.DELAY_SECONDS_FIELD_NUMBER, request.getDelaySeconds());
        for (String id : request.getAfterList()) {
            out.writeString(SubmitRequest.AFTER_FIELD_NUMBER, id);
        }
        for (String id : request.getAfterAnyList()) {
            out.writeString(SubmitRequest.AFTER_ANY_FIELD_NUMBER, id);
        }
        out.writeString(SubmitRequest.WARNING_SIGNAL_FIELD_NUMBER, request.getWarningSignal());
        out.writeUInt32(SubmitRequest.WARNING_SECONDS_FIELD_NUMBER, request.getWarningSeconds());
        out.writeUInt32(SubmitRequest.EVERY_SECONDS_FIELD_NUMBER, request.getEverySeconds());
        out.writeString(SubmitRequest.CRON_FIELD_NUMBER, request.getCron());
        out.writeString(SubmitRequest.TIME_ZONE_FIELD_NUMBER, request.getTimeZone());
    }

    private static void writeTasks(SubmitRequest request, CodedOutputStream out) throws IOException {
        if (request.hasArray()) {
            out.writeMessage(SubmitRequest.ARRAY_FIELD_NUMBER, request.getArray());
        }
        out.writeBytes(SubmitRequest.COMMAND_LINES_FIELD_NUMBER, request.getCommandLines());
        out.writeUInt32(SubmitRequest.MAX_RUNNING_FIELD_NUMBER, request.getMaxRunning());
        out.writeUInt32(SubmitRequest.NODES_FIELD_NUMBER, request.getNodes());
        out.writeUInt32(SubmitRequest.MASTER_PORT_FIELD_NUMBER, request.getMasterPort());
    }
}
