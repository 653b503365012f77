package io.berth.batch;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads Torque's {@code qstat -x} and {@code pbsnodes -x}. */
final class XmlStanzas {
    private static final Map<String, String> ID_ATTRIBUTES = Map.of("Job", "Job_Id", "Node", "name");

    private XmlStanzas() {}

    static Optional<List<Stanza>> parse(String text) {
        // qstat prints a whole document for each id that it is given.
        String document = "<all>" + text.replaceAll("<\\?xml[^<>]*+>", "") + "</all>";
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty("jdk.xml.maxElementDepth", "32");
        List<Stanza> stanzas = new ArrayList<>();
        try {
            XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(document));
            while (reader.hasNext()) {
                String idAttribute = reader.next() == XMLStreamConstants.START_ELEMENT
                        ? ID_ATTRIBUTES.get(reader.getLocalName())
                        : null;
                if (idAttribute != null) {
                    Map<String, String> attributes = children(reader);
                    stanzas.add(new Stanza(attributes.getOrDefault(idAttribute, ""), attributes));
                }
            }
            return Optional.of(stanzas);
        } catch (XMLStreamException damaged) {
            return Optional.empty();
        }
    }

    private static Map<String, String> children(XMLStreamReader reader) throws XMLStreamException {
        Map<String, String> children = new HashMap<>();
        while (reader.nextTag() == XMLStreamConstants.START_ELEMENT) {
            children.putIfAbsent(reader.getLocalName(), ownText(reader));
        }
        return children;
    }

    /** Reads to the element's end, and passes over those inside it. */
    private static String ownText(XMLStreamReader reader) throws XMLStreamException {
        StringBuilder text = new StringBuilder();
        for (int depth = 1; depth > 0; ) {
            reader.next();
            if (reader.isStartElement()) {
                depth++;
            } else if (reader.isEndElement()) {
                depth--;
            } else if (depth == 1 && reader.isCharacters()) {
                text.append(reader.getText());
            }
        }
        return text.toString().strip();
    }
}
