package io.berth.hardware;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads JSON into elements. Pure. */
final class JsonReports {
    /** Tools print warnings first, and some of those begin with a bracket. */
    private static final Pattern START = Pattern.compile("(?m)^\\x{FEFF}?\\h*(\\{|\\[\\s*[{\\]])");

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(32).build())
            .build();

    private JsonReports() {}

    static boolean isIn(String output) {
        return START.matcher(output).find();
    }

    /** Whatever follows the first document is ignored. */
    static Element parse(String output) throws ProbeException {
        Matcher start = START.matcher(output);
        if (!start.find()) {
            throw new ProbeException("wrote no JSON" + ToolRunner.complaintIn(output));
        }
        try (JsonParser json = FACTORY.createParser(output.substring(start.start(1)))) {
            json.nextToken();
            return read(json, "");
        } catch (IOException e) {
            throw new ProbeException("wrote JSON that is cut short or malformed", e);
        }
    }

    private static Element read(JsonParser json, String name) throws IOException {
        if (json.currentToken().isScalarValue()) {
            return new Element(
                    name,
                    json.hasToken(JsonToken.VALUE_NULL) ? "" : json.getText().strip(),
                    List.of());
        }
        List<Element> children = new ArrayList<>();
        while (!json.nextValue().isStructEnd()) {
            children.add(read(json, Objects.requireNonNullElse(json.currentName(), "")));
        }
        return new Element(name, "", children);
    }
}
