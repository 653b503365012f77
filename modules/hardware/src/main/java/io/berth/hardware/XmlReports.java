package io.berth.hardware;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads XML into elements, with attributes as children. Pure: it opens no file or address. */
final class XmlReports {
    private XmlReports() {}

    /** Whatever follows the first element is ignored. */
    static Element parse(String document) throws ProbeException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty("jdk.xml.maxElementDepth", "32");
        try {
            XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(document));
            xml.nextTag();
            return read(xml);
        } catch (XMLStreamException e) {
            throw new ProbeException("wrote XML that is cut short or malformed", e);
        }
    }

    private static Element read(XMLStreamReader xml) throws XMLStreamException {
        String name = xml.getLocalName();
        List<Element> children = new ArrayList<>();
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            children.add(new Element(xml.getAttributeLocalName(i), xml.getAttributeValue(i), List.of()));
        }
        StringBuilder text = new StringBuilder();
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isStartElement()) {
                children.add(read(xml));
            } else if (xml.isCharacters()) {
                text.append(xml.getText());
            }
        }
        return new Element(name, text.toString().strip(), children);
    }
}
