package io.berth.verticles.web;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.config.Spelling;
import java.util.List;
import java.util.Optional;

/** Finds the field that protobuf's JSON parser refused, which its own complaint seldom names, by trying each alone. */
final class FieldFaults {
    private static final int QUOTED_CHARACTERS = 40;

    private FieldFaults() {}

    /** {@code path} leads to the object, and is empty or ends in a dot. Empty if only its fields together are at fault. */
    static Optional<String> find(Message prototype, JsonObject json, String path) {
        List<FieldDescriptor> fields = prototype.getDescriptorForType().getFields();
        for (String name : json.keySet()) {
            Optional<FieldDescriptor> field = fields.stream()
                    .filter(known ->
                            known.getJsonName().equals(name) || known.getName().equals(name))
                    .findFirst();
            if (field.isEmpty()) {
                String shown = Text.abbreviate(name, QUOTED_CHARACTERS);
                List<String> names =
                        fields.stream().map(FieldDescriptor::getJsonName).toList();
                return Optional.of("there is no field '" + path + shown + "'. "
                        + Spelling.nearest(shown, names)
                                .map(nearest -> "Did you mean '" + nearest + "'?")
                                .orElse(
                                        names.isEmpty()
                                                ? "This method takes none."
                                                : "The fields are " + String.join(", ", names) + "."));
            }
            if (!isValid(prototype, name, json.get(name))) {
                return Optional.of(explain(prototype, field.get(), json.get(name), path + name));
            }
        }
        return Optional.empty();
    }

    private static String explain(Message prototype, FieldDescriptor field, JsonElement value, String path) {
        if (field.isMapField() || (field.isRepeated() && !value.isJsonArray())) {
            return mustBe(path, field.isMapField() ? "an object whose values are strings" : "a list", value);
        }
        if (field.isRepeated()) {
            for (int index = 0; index < Math.min(value.getAsJsonArray().size(), Limits.BATCH_REQUESTS); index++) {
                JsonArray alone = new JsonArray();
                alone.add(value.getAsJsonArray().get(index));
                if (!isValid(prototype, field.getName(), alone)) {
                    return explainOne(prototype, field, alone.get(0), path + "[" + index + "]");
                }
            }
            return "an item of '" + path + "' is not " + expected(field) + ".";
        }
        return explainOne(prototype, field, value, path);
    }

    private static String explainOne(Message prototype, FieldDescriptor field, JsonElement value, String path) {
        if (field.getType() == FieldDescriptor.Type.MESSAGE && value.isJsonObject()) {
            Message inner =
                    prototype.newBuilderForType().newBuilderForField(field).getDefaultInstanceForType();
            return find(inner, value.getAsJsonObject(), path + ".").orElse("'" + path + "' gives a field twice.");
        }
        return mustBe(path, expected(field), value);
    }

    private static String expected(FieldDescriptor field) {
        return switch (field.getType()) {
            case MESSAGE -> "an object";
            case STRING -> "a string";
            case BYTES -> "base64";
            case BOOL -> "true or false";
            case DOUBLE, FLOAT -> "a number";
            case UINT32, UINT64 -> "a whole number from 0, and not huge";
            case ENUM ->
                field.getEnumType().getValues().stream()
                        .skip(1)
                        .map(EnumValueDescriptor::getName)
                        .collect(joining(", ", "one of ", ""));
            default -> "a whole number, and not huge";
        };
    }

    private static String mustBe(String path, String expected, JsonElement value) {
        return "'" + path + "' must be " + expected + ", got " + Text.abbreviate(value.toString(), QUOTED_CHARACTERS)
                + ".";
    }

    private static boolean isValid(Message prototype, String name, JsonElement value) {
        JsonObject alone = new JsonObject();
        alone.add(name, value);
        try {
            JsonFormat.parser().merge(alone.toString(), prototype.newBuilderForType());
            return true;
        } catch (InvalidProtocolBufferException invalid) {
            return false;
        }
    }
}
