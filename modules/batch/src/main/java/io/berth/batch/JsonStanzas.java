package io.berth.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads PBS Pro's {@code qstat -f -F json}, which copies numbers and escapes from a job's variables unchecked. */
final class JsonStanzas {
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();

    private JsonStanzas() {}

    static Optional<List<Stanza>> parse(String text) {
        List<Stanza> jobs = new ArrayList<>();
        try (JsonParser parser = LENIENT.createParser(text)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                if (parser.nextToken() == JsonToken.START_OBJECT
                        && parser.currentName().equals("Jobs")) {
                    while (parser.nextToken() == JsonToken.FIELD_NAME) {
                        jobs.add(job(parser));
                    }
                } else {
                    parser.skipChildren();
                }
            }
            return Optional.of(jobs);
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }

    private static Stanza job(JsonParser parser) throws IOException {
        String id = parser.currentName();
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new IOException("not a job: " + id);
        }
        Map<String, String> attributes = new HashMap<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            if (parser.nextToken().isScalarValue()) {
                attributes.putIfAbsent(parser.currentName(), parser.getText());
            }
            parser.skipChildren();
        }
        return new Stanza(id, attributes);
    }
}
