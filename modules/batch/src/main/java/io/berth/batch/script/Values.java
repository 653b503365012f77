package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of value that all dialects have. Each method throws an {@link IllegalArgumentException} that says what it expected. */
public final class Values {
    private Values() {}

    public static int number(String text, int min, int max) {
        if (text.matches("[-+]?[0-9]{1,10}") && Long.parseLong(text) >= min && Long.parseLong(text) <= max) {
            return Integer.parseInt(text);
        }
        throw expected("a whole number from " + min + " to " + max, text);
    }

    /** Such as 2, or a100:2. */
    public static Gpus gpus(String text) {
        int colon = text.indexOf(':');
        return new Gpus(text.substring(0, Math.max(0, colon)), number(text.substring(colon + 1), 0, Limits.GPUS));
    }

    /** Where a name may stand too: -1 and 1.5 are bad numbers, and not names. */
    static boolean looksLikeNumber(String text) {
        return text.matches("[-+]?[0-9]++(\\.[0-9]*+)?");
    }

    /** Of a range such as 2-4, the fewest will do. */
    public static int fewestNodes(String text) {
        return number(text.replaceFirst("(?<=[0-9])-[0-9]+$", ""), 1, Limits.GANG_NODES);
    }

    /** Returns the choice that the text is, in any letter case. */
    public static String oneOf(String text, String... choices) {
        return Stream.of(choices)
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> expected("one of " + String.join(", ", choices), text));
    }

    public static boolean yesOrNo(String text) {
        if (!text.matches("(?i)y|yes|true|1|n|no|false|0")) {
            throw expected("yes or no", text);
        }
        return text.matches("(?i)y|yes|true|1");
    }

    /** The value of Slurm's --exclusive, which is optional and may say with whom a node can be shared after all. */
    public static boolean exclusive(String text) {
        return text.matches("(?i)|user|mcs|topo") || yesOrNo(text);
    }

    /** Whether an item of Slurm's --gres is one for {@link #gpusOfGres}. */
    public static boolean isGpuGres(String item) {
        return item.matches("(?is)gpu(:.*)?");
    }

    /** The items of Slurm's --gres. */
    public static List<String> gresItems(String list) {
        return Stream.of(list.split(",", -1))
                .map(item -> item.replaceFirst("(?i)^gres[:/]", ""))
                .toList();
    }

    /** Slurm's gpu[:MODEL][:COUNT]. */
    public static Gpus gpusOfGres(String item) {
        String rest = item.replaceFirst("^[^:]*:?", "");
        return rest.contains(":") || looksLikeNumber(rest) ? gpus(rest) : new Gpus(rest, 1);
    }

    /** Of any model, if that is empty. */
    public record Gpus(String model, int count) {}

    static int seconds(long seconds, String text) {
        if (seconds > Integer.MAX_VALUE) {
            throw expected("at most " + Integer.MAX_VALUE / 86_400 + " days", text);
        }
        return (int) seconds;
    }

    /** Rounded up. Units are powers of 1024, and {@code unit} is the one of a bare number: b or m. */
    static int mebibytes(String text, char unit) {
        Matcher parts = Pattern.compile("(?i)([0-9]{1,18}(?:\\.[0-9]{1,9})?)(?:([kmgt])(?:i?b)?|(b))?")
                .matcher(text);
        if (!parts.matches()) {
            throw expected("a size such as 500mb or 32G", text);
        }
        String written = parts.group(2) != null ? parts.group(2) : parts.group(3);
        int power = "bkmgt".indexOf(written == null ? unit : Character.toLowerCase(written.charAt(0)));
        return memory(Math.ceil(Math.scalb(Double.parseDouble(parts.group(1)), 10 * (power - 2))));
    }

    static int memory(double mebibytes) {
        if (mebibytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("that is more memory than any node has");
        }
        return (int) mebibytes;
    }

    /** A value holds a comma where it has quotes of its own, inside those of the word. */
    static List<String> variables(String list) {
        return Pattern.compile("(?:[^,'\"]++|'[^']*+'|\"[^\"]*+\"|['\"])++")
                .matcher(list)
                .results()
                .map(item -> item.group().strip().replaceFirst("^([^=]*=)(['\"])(.*)\\2$", "$1$3"))
                .toList();
    }

    static List<String> jobIds(String text, String separator) {
        List<String> ids = List.of(text.split(separator, -1));
        if (!ids.stream().allMatch(id -> id.matches("[0-9]{1,18}"))) {
            throw expected("the ids of whole Berth jobs, such as 41" + separator + "42", text);
        }
        return ids;
    }

    /** What is absolute on any system stays as it is, since the submitter's need not be this one. */
    static ByteString resolve(ByteString directory, String path) {
        ByteString bytes = ByteString.copyFromUtf8(nonEmpty(path));
        if (path.matches("(/|[A-Za-z]:[\\\\/]|\\\\\\\\).*")) {
            return bytes;
        }
        if (directory.isEmpty()) {
            throw expected("an absolute path, since the request names no directory", path);
        }
        return directory.concat(ByteString.copyFromUtf8("/")).concat(bytes);
    }

    static String utf8(String text) {
        if (text.contains("\ufffd")) {
            throw new IllegalArgumentException("it is not UTF-8. Save the file as UTF-8");
        }
        return text;
    }

    static String nonEmpty(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the value is empty");
        }
        return text;
    }

    /** CEL that holds on the nodes with these names. */
    static String namedAnyOf(List<String> nodes) {
        for (String node : nodes) {
            if (!node.matches("[\\w.:-]+")) {
                throw expected("a node's name", node);
            }
        }
        return nodes.stream().collect(Collectors.joining("', '", "ad.name in ['", "']"));
    }

    public static IllegalArgumentException expected(String what, String text) {
        return new IllegalArgumentException("expected " + what + ", but got '" + Text.abbreviate(text, 40) + "'");
    }
}
