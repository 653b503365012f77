package io.berth.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Turns one YAML text into a {@link Value} tree that remembers its lines, in bounded time and memory. */
final class YamlReader {
    private static final int MAX_FILE_BYTES = 256 << 10;

    // Aliases can make a short text stand for a huge or endless tree.
    private static final int MAX_VALUES = 100_000;
    private static final int MAX_CHARACTERS = 8 << 20;
    private static final int MAX_DEPTH = 16;

    private static final Set<String> NULL_WORDS = Set.of("~", "null", "Null", "NULL");

    private final IntFunction<Origin> originOfLine;
    private int values;
    private int characters;

    private YamlReader(IntFunction<Origin> originOfLine) {
        this.originOfLine = originOfLine;
    }

    static Value readFile(Path file) {
        return readText(file.toString(), textOf(file));
    }

    static Value readText(String name, String text) {
        return new YamlReader(line -> Origin.file(name, line)).read("", text);
    }

    static String textOf(Path file) {
        byte[] bytes;
        try (InputStream stream = Files.newInputStream(file)) {
            bytes = stream.readNBytes(MAX_FILE_BYTES + 1);
        } catch (IOException e) {
            throw ConfigException.cannot("read the configuration " + file, e, "Check its path and permissions.");
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw new ConfigException(file + " is larger than " + (MAX_FILE_BYTES >> 10)
                    + " KiB, the limit for a configuration. Check that it is the right file.");
        }
        // Text pasted from a web page brings no-break spaces, which YAML would take for letters.
        return new String(bytes, charsetOf(bytes)).replace("\uFEFF", "").replace('\u00A0', ' ');
    }

    /** A variable's text is taken as it stands, unless it is a YAML list or mapping in brackets. */
    static Value readVariable(String key, String variable, String text) {
        String stripped = text.strip();
        return stripped.startsWith("[") || stripped.startsWith("{")
                ? new YamlReader(line -> Origin.variable(variable)).read(key, stripped)
                : new Value(key, Origin.variable(variable), new Value.Scalar(stripped));
    }

    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return UTF_8;
        }
        int start = Byte.toUnsignedInt(bytes[0]) << 8 | Byte.toUnsignedInt(bytes[1]);
        if (start == 0xFEFF || start == 0xFFFE) {
            return UTF_16;
        }
        return bytes[0] == 0 ? UTF_16BE : bytes[1] == 0 ? UTF_16LE : UTF_8;
    }

    private Value read(String key, String text) {
        return compose(text)
                .map(root -> toValue(key, root, root, 0))
                .orElseGet(() -> new Value(key, originOfLine.apply(1), new Value.Scalar("")));
    }

    private Optional<Node> compose(String text) {
        LoadSettings settings = LoadSettings.builder().build();
        StreamReader reader = new StreamReader(settings, text);
        try {
            return new Composer(settings, new ParserImpl(settings, reader)).getSingleNode();
        } catch (MarkedYamlEngineException e) {
            String context = e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ", ";
            throw malformed(lineOf(e.getProblemMark()), context + e.getProblem());
        } catch (ReaderException e) {
            long lineBreaks = text.codePoints()
                    .limit(e.getPosition())
                    .filter(c -> c == '\n')
                    .count();
            throw malformed((int) lineBreaks + 1, "it holds a control character, or is not saved as UTF-8 or UTF-16");
        } catch (RuntimeException e) {
            // The library lets the JDK's own errors through, as for an escape that is out of range.
            throw malformed(reader.getLine() + 1, String.valueOf(e.getMessage()));
        } catch (StackOverflowError e) {
            // The library recurses, and has no limit on depth.
            throw malformed(1, "it is nested too deeply");
        }
    }

    /** {@code label} is the node whose line a person would look for: the key, where there is one. */
    private Value toValue(String key, Node label, Node node, int depth) {
        int line = lineOf(label.getStartMark());
        characters += key.length()
                + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (++values > MAX_VALUES || characters > MAX_CHARACTERS || depth > MAX_DEPTH) {
            throw malformed(line, "it is nested too deeply, or its aliases expand too far");
        }
        Value.Content content;
        if (node instanceof MappingNode mapping) {
            content = toMapping(key, mapping, depth);
        } else if (node instanceof SequenceNode sequence) {
            List<Value> items = new ArrayList<>();
            sequence.getValue().forEach(item -> items.add(toValue(key, item, item, depth + 1)));
            content = new Value.Sequence(items);
        } else {
            ScalarNode scalar = (ScalarNode) node;
            boolean isNull = scalar.isPlain() && NULL_WORDS.contains(scalar.getValue());
            content = new Value.Scalar(isNull ? "" : scalar.getValue().strip());
        }
        return new Value(key, originOfLine.apply(line), content);
    }

    private Value.Mapping toMapping(String key, MappingNode mapping, int depth) {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode label)) {
                throw malformed(lineOf(entry.getKeyNode().getStartMark()), "a key must be a word");
            }
            String name = label.getValue().strip();
            toValue(key.isEmpty() ? name : key + "." + name, label, entry.getValueNode(), depth + 1)
                    .putOnce(entries, name);
        }
        return new Value.Mapping(entries);
    }

    private ConfigException malformed(int line, String problem) {
        return new ConfigException(originOfLine.apply(line) + ": this is not valid YAML: " + problem
                + ". Check the indentation (spaces only), colons, quotes and brackets up to there.");
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }
}
