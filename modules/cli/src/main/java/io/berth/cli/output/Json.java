package io.berth.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.google.protobuf.Timestamp;
import io.berth.api.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams one JSON document to stdout. A document that fails midway is left open, so it cannot pass for whole. */
public final class Json {
    private final JsonGenerator generator;

    private Json(JsonGenerator generator) {
        this.generator = generator;
    }

    public static void print(Terminal terminal, Consumer<Json> document) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        try {
            JsonGenerator generator = new JsonFactory().createGenerator(stdoutOf(terminal));
            generator.setPrettyPrinter(
                    new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
            document.accept(new Json(generator));
            generator.writeRaw('\n');
            generator.close();
        } catch (IOException e) {
            throw new OutputException(e);
        }
    }

    public Json beginObject() {
        return write(generator::writeStartObject);
    }

    public Json endObject() {
        return write(generator::writeEndObject);
    }

    public Json beginArray() {
        return write(generator::writeStartArray);
    }

    public Json endArray() {
        return write(generator::writeEndArray);
    }

    public <T> Json array(Iterable<T> items, BiConsumer<Json, T> writer) {
        beginArray();
        items.forEach(item -> writer.accept(this, item));
        return endArray();
    }

    public Json key(String name) {
        return write(() -> generator.writeFieldName(name));
    }

    public Json text(@Nullable String value) {
        return write(() -> generator.writeString(value));
    }

    /** A whole number is written without a fraction. */
    public Json number(@Nullable Number value) {
        if (value == null || !Double.isFinite(value.doubleValue())) {
            return write(generator::writeNull);
        }
        return write(() -> generator.writeNumber(Text.number(value.doubleValue())));
    }

    public Json field(String name, String value) {
        return key(name).text(value);
    }

    public Json field(String name, @Nullable Number value) {
        return key(name).number(value);
    }

    public Json field(String name, boolean value) {
        return key(name).write(() -> generator.writeBoolean(value));
    }

    /** Writes null for a value that is absent. */
    <T> Json optional(String name, @Nullable T value, BiConsumer<Json, T> writer) {
        key(name);
        if (value == null) {
            return write(generator::writeNull);
        }
        writer.accept(this, value);
        return this;
    }

    Json time(String name, @Nullable Timestamp value) {
        return key(name).text(value == null ? null : Times.instant(value).toString());
    }

    private Json write(Step step) {
        try {
            step.run();
            return this;
        } catch (IOException e) {
            throw new OutputException(e);
        }
    }

    private static OutputStream stdoutOf(Terminal terminal) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                terminal.writeStdout(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                terminal.writeStdout(Arrays.copyOfRange(bytes, offset, offset + length));
            }
        };
    }

    private interface Step {
        void run() throws IOException;
    }
}
