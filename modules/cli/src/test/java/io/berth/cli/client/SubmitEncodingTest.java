package io.berth.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.v1.SubmitRequest;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SubmitEncodingTest {
    private static final Set<String> SENT_IN_RAW_FORM = Set.of("argv", "command", "cwd", "env");

    @Test
    void everyFieldOfTheContractIsWritten() throws InvalidProtocolBufferException {
        SubmitRequest.Builder request = SubmitRequest.newBuilder();
        for (FieldDescriptor field : SubmitRequest.getDescriptor().getFields()) {
            if (!SENT_IN_RAW_FORM.contains(field.getName())) {
                Object value = sample(request, field);
                request.setField(field, field.isRepeated() ? List.of(value, value) : value);
            }
        }

        assertThat(SubmitRequest.parseFrom(SubmitEncoding.encode(request.build())))
                .isEqualTo(request.build());
    }

    @Test
    void fieldsThatAreUnsetStayUnset() throws InvalidProtocolBufferException {
        SubmitRequest empty = SubmitRequest.getDefaultInstance();

        assertThat(SubmitRequest.parseFrom(SubmitEncoding.encode(empty))).isEqualTo(empty);
    }

    private static Object sample(SubmitRequest.Builder request, FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT -> field.getNumber();
            case LONG -> (long) field.getNumber();
            case FLOAT -> (float) field.getNumber();
            case DOUBLE -> (double) field.getNumber();
            case BOOLEAN -> true;
            case STRING -> field.getName();
            case BYTE_STRING -> ByteString.copyFromUtf8(field.getName());
            case ENUM -> field.getEnumType().getValues().get(1);
            case MESSAGE -> request.newBuilderForField(field).build();
        };
    }
}
