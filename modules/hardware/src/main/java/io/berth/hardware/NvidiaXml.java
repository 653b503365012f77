package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads the output of {@code nvidia-smi -q -x}, of any driver version. Pure: it opens no file or address. */
final class NvidiaXml {
    private static final String ROOT = "<nvidia_smi_log";

    /** Any user can name a process, and so must not be able to spoil the document with the name. */
    private static final Pattern PROCESS_NAME = Pattern.compile("(?s)<process_name>.*?</process_name>");

    // Where it has no value, the tool writes words such as "N/A", "[N/A]" and "Unknown Error".
    private static final Pattern UUID = Pattern.compile("[\\w-]+");
    private static final Pattern VERSION = Pattern.compile("\\d+(\\.\\d+)*");
    private static final Pattern MEBIBYTES = Pattern.compile("(\\d{1,9}) ?Mi?B");
    private static final Pattern PERCENT = Pattern.compile("(\\d{1,3}) ?%");

    /** A {@code gpu} element, with the text beneath it by path, such as {@code fb_memory_usage/total}. */
    private record Card(String pciAddress, Map<String, String> fields) {
        String text(String path) {
            return fields.getOrDefault(path, "");
        }

        OptionalInt number(String path, Pattern form) {
            Matcher number = form.matcher(text(path));
            return number.matches() ? OptionalInt.of(Integer.parseInt(number.group(1))) : OptionalInt.empty();
        }
    }

    private NvidiaXml() {}

    static GpuReport parse(String output) throws ProbeException {
        // Starting at the root leaves out the DTD, and any warning that was printed first.
        int root = output.indexOf(ROOT);
        if (root < 0) {
            throw new ProbeException("wrote no XML report");
        }
        Map<String, String> header = new HashMap<>();
        List<Card> cards = new ArrayList<>();
        try {
            XMLStreamReader xml =
                    open(PROCESS_NAME.matcher(output.substring(root)).replaceAll(""));
            xml.nextTag();
            while (nextChild(xml)) {
                if (xml.getLocalName().equals("gpu")) {
                    Card card = new Card(
                            Objects.requireNonNullElse(xml.getAttributeValue(null, "id"), ""), new HashMap<>());
                    readElement(xml, "", card.fields());
                    cards.add(card);
                } else {
                    readElement(xml, xml.getLocalName(), header);
                }
            }
        } catch (XMLStreamException e) {
            throw new ProbeException("wrote XML that is cut short or malformed", e);
        }
        cards.sort((a, b) -> Arrays.compare(pciOrder(a), pciOrder(b)));
        return report(cards, cudaVersion(header));
    }

    private static XMLStreamReader open(String document) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        factory.setProperty("jdk.xml.maxElementDepth", "32");
        return factory.createXMLStreamReader(new StringReader(document));
    }

    /** False at the end of the parent. */
    private static boolean nextChild(XMLStreamReader xml) throws XMLStreamException {
        do {
            xml.next();
        } while (!xml.isStartElement() && !xml.isEndElement());
        return xml.isStartElement();
    }

    /** Reads to the end of the current element. */
    private static void readElement(XMLStreamReader xml, String path, Map<String, String> fields)
            throws XMLStreamException {
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isStartElement()) {
                readElement(xml, path.isEmpty() ? xml.getLocalName() : path + "/" + xml.getLocalName(), fields);
            } else if (xml.isCharacters()) {
                fields.putIfAbsent(path, xml.getText().strip());
            }
        }
    }

    /** Domain, bus, device and function. Drivers differ in the width and case of the digits. */
    private static String[] pciOrder(Card card) {
        return Arrays.stream(card.pciAddress().toUpperCase(Locale.ROOT).split("[:.]"))
                .map(hex -> "0".repeat(Math.max(0, 8 - hex.length())) + hex)
                .toArray(String[]::new);
    }

    private static String cudaVersion(Map<String, String> header) {
        return Stream.of("cuda_version", "cuda_umd_version")
                .map(name -> header.getOrDefault(name, ""))
                .filter(VERSION.asMatchPredicate())
                .findFirst()
                .orElse("");
    }

    private static GpuReport report(List<Card> cards, String cudaVersion) throws ProbeException {
        List<GpuDevice> devices = new ArrayList<>();
        List<GpuSample> samples = new ArrayList<>();
        for (Card card : cards) {
            String id = identify(card, cards);
            devices.add(device(card, id, devices.size()));
            samples.add(sample(card, id));
        }
        return new GpuReport(devices, samples, cudaVersion, "");
    }

    /** The UUID, with the PCI address as well if another card claims the same one. */
    private static String identify(Card card, List<Card> cards) throws ProbeException {
        String uuid = card.text("uuid");
        // To skip the card would shift the others' indices, and to name it afresh could grant it twice.
        if (!UUID.matcher(uuid).matches()) {
            throw new ProbeException("gave no UUID for the GPU at " + card.pciAddress());
        }
        long claimants =
                cards.stream().filter(other -> other.text("uuid").equals(uuid)).count();
        return claimants == 1 ? uuid : uuid + "@" + card.pciAddress();
    }

    private static GpuDevice device(Card card, String id, int index) {
        String model = card.text("product_name");
        GpuDevice.Builder device = GpuDevice.newBuilder()
                .setId(id)
                .setIndex(index)
                .setVendor("nvidia")
                .setModel(model.isEmpty() ? "Unknown" : model);
        card.number("fb_memory_usage/total", MEBIBYTES).stream()
                .filter(size -> size > 0)
                .forEach(device::setMemoryMb);
        return device.build();
    }

    private static GpuSample sample(Card card, String id) {
        GpuSample.Builder sample = GpuSample.newBuilder().setGpuId(id);
        card.number("fb_memory_usage/used", MEBIBYTES).ifPresent(sample::setUsedMemoryMb);
        card.number("utilization/gpu_util", PERCENT).ifPresent(sample::setUtilizationPercent);
        return sample.build();
    }
}
