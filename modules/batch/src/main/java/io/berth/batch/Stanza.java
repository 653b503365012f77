package io.berth.batch;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One job or node as {@code qstat} or {@code pbsnodes} describes it, in any of their formats. */
record Stanza(String id, Map<String, String> attributes) {
    /** Empty if it is absent. */
    String get(String attribute) {
        return attributes.getOrDefault(attribute, "");
    }

    /** Empty if the text is in none of the formats, or is damaged. Blank text is an empty list. */
    static Optional<List<Stanza>> parseAll(String output) {
        String text = output.strip();
        if (text.startsWith("{")) {
            return JsonStanzas.parse(text);
        }
        return text.startsWith("<") ? XmlStanzas.parse(text) : TextStanzas.parse(text);
    }
}
