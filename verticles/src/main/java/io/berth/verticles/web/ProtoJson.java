package io.berth.verticles.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.base.Verify;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.cluster.bus.Addresses;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.StringReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes protobuf's JSON form, within the limits. It belongs to the web verticle's event loop. */
final class ProtoJson {
    private static final JsonFormat.Printer PRINTER =
            JsonFormat.printer().alwaysPrintFieldsWithNoPresence().omittingInsignificantWhitespace();
    private static final TypeAdapter<JsonElement> ELEMENTS = new Gson().getAdapter(JsonElement.class);
    private static final Pattern PLACE = Pattern.compile("at line \\d+ column \\d+");

    private Message lastMessage = Addresses.NOTHING;
    private String lastText = "{}";

    /** Watchers take their turns with the same event, which is then printed once. */
    String print(Message message) {
        if (!message.equals(lastMessage)) {
            try {
                lastText = PRINTER.print(message);
            } catch (InvalidProtocolBufferException impossible) {
                throw new IllegalStateException("an answer has no JSON form", impossible);
            }
            lastMessage = message;
        }
        return lastText;
    }

    static JsonElement read(Buffer bytes) {
        if (!Utf8.isWellFormed(bytes.getBytes())) {
            throw new BerthException(ErrorCode.BAD_REQUEST, "the request is not JSON, since it is not UTF-8.");
        }
        JsonReader reader = new JsonReader(new StringReader(bytes.toString(UTF_8)));
        reader.setStrictness(Strictness.STRICT);
        reader.setNestingLimit(Limits.JSON_DEPTH);
        try {
            // Unlike JsonParser, an adapter keeps to the reader's strictness and refuses an empty text.
            JsonElement json = ELEMENTS.read(reader);
            // A strict reader throws here if more follows.
            Verify.verify(reader.peek() == JsonToken.END_DOCUMENT);
            return json;
        } catch (IOException | JsonParseException malformed) {
            throw unreadable(String.valueOf(malformed.getMessage()));
        }
    }

    @SuppressWarnings("unchecked") // A message's builder makes its own type.
    static <Q extends Message> Q toRequest(Q prototype, JsonElement json) {
        String type = prototype.getDescriptorForType().getName();
        if (!json.isJsonObject()) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST, "the request must be a JSON object with the fields of " + type + ".");
        }
        Message.Builder request = prototype.newBuilderForType();
        try {
            JsonFormat.parser().merge(json.toString(), request);
        } catch (InvalidProtocolBufferException invalid) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    FieldFaults.find(prototype, json.getAsJsonObject(), "").orElse("the request gives a field twice."));
        }
        return (Q) request.build();
    }

    static BerthException tooLarge() {
        return new BerthException(
                ErrorCode.TOO_LARGE,
                "the request is over the limit of " + Limits.JSON_BYTES + " bytes for JSON. Split it, or use gRPC.");
    }

    private static BerthException unreadable(String complaint) {
        if (complaint.contains("Nesting limit")) {
            return new BerthException(
                    ErrorCode.TOO_LARGE, "the request is nested more than " + Limits.JSON_DEPTH + " deep.");
        }
        Matcher place = PLACE.matcher(complaint);
        return new BerthException(
                ErrorCode.BAD_REQUEST,
                "the request is not valid JSON" + (place.find() ? " " + place.group() : "") + ".");
    }
}
