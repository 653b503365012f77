package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.Text;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gorque's job file: three keys, which count wherever they are, and blocks of bash between lines that hold only a bracket. */
final class GorqueFile {
    private static final Pattern KEY = Pattern.compile("(?is)(name|priority|cpus)\\h*+:(.*)");

    /** Within a block, only what Gorque itself takes for a key is kept from the script. */
    private static final Pattern KEY_IN_BLOCK = Pattern.compile("(?s)(name|priority|cpus):(.*)");

    /** After one of these, a lone bracket may be a shell script's data. As a command it makes no sense. */
    private static final Pattern OPENS_DATA = Pattern.compile("['\"(\\\\]");
    /** Gorque's default is 1 and higher runs first; Berth's is 10 and lower does. */
    private static final int SUM_OF_PRIORITIES = 11;

    private GorqueFile() {}

    /** A shell script can hold such lines too, as part of a here-document. */
    static boolean resembles(List<ScriptText.Line> lines) {
        List<String> meaningful = lines.stream()
                .filter(line -> !line.isCommentOrBlank())
                .map(ScriptText.Line::stripped)
                .toList();
        if (meaningful.isEmpty()) {
            return false;
        }
        if (meaningful.get(0).equals("[") || KEY.matcher(meaningful.get(0)).matches()) {
            return true;
        }
        if (lines.get(0).text().startsWith("#!") || !meaningful.contains("[")) {
            return false;
        }
        List<String> beforeBlock = meaningful.subList(0, meaningful.indexOf("["));
        return (beforeBlock.stream().anyMatch(KEY.asMatchPredicate())
                        || beforeBlock.stream().noneMatch(OPENS_DATA.asPredicate()))
                && beforeBlock.stream().noneMatch(line -> line.contains("<<"));
    }

    /** Returns each block's script, with its lines trimmed as Gorque trims them. */
    static List<ByteString> read(List<ScriptText.Line> lines, Draft draft) {
        // Gorque is a queue for GPUs: every job of its is given a node's card.
        draft.request.setGpus(1);
        List<ByteString> blocks = new ArrayList<>();
        StringBuilder block = new StringBuilder();
        int opened = 0;
        for (ScriptText.Line line : lines) {
            String text = line.stripped();
            Matcher key = (opened > 0 ? KEY_IN_BLOCK : KEY).matcher(text);
            if (key.matches()) {
                readKey(line.number(), key.group(1).toLowerCase(Locale.ROOT), Blanks.strip(key.group(2)), draft);
            } else if (text.equals("[")) {
                warnIfOpen(opened, draft.remarks);
                block.setLength(0);
                opened = line.number();
            } else if (opened > 0 && text.equals("]")) {
                blocks.add(ByteString.copyFrom(block.isEmpty() ? "\n" : block.toString(), StandardCharsets.ISO_8859_1));
                opened = 0;
            } else if (opened > 0 && !text.isEmpty()) {
                block.append(line.bytes().toString(StandardCharsets.ISO_8859_1).trim())
                        .append('\n');
            } else if (!line.isCommentOrBlank()) {
                draft.remarks.warn(
                        line.number(),
                        "'" + Text.abbreviate(text, 40)
                                + "' is ignored: it is outside every block, and is not name:, priority: or cpus:");
            }
        }
        warnIfOpen(opened, draft.remarks);
        if (blocks.isEmpty()) {
            throw draft.remarks.refusalOfFile(
                    "is in Gorque's format, but has no block. Put the commands between a line [ and a line ].");
        }
        if (blocks.size() > Limits.BATCH_REQUESTS) {
            throw draft.remarks.refusalOfFile(
                    "has " + blocks.size() + " blocks, and the limit is " + Limits.BATCH_REQUESTS + ". Split it.");
        }
        return blocks;
    }

    private static void warnIfOpen(int opened, Remarks remarks) {
        if (opened > 0) {
            remarks.warn(opened, "this block is ignored: no line ] closes it");
        }
    }

    private static void readKey(int line, String key, String value, Draft draft) {
        int reach = Limits.PRIORITY_MAGNITUDE - SUM_OF_PRIORITIES;
        try {
            switch (key) {
                case "priority" -> draft.request.setPriority(SUM_OF_PRIORITIES - Values.number(value, -reach, reach));
                case "cpus" -> draft.request.setCpus(Values.number(value, 0, Limits.CPUS));
                default -> {
                    draft.request.setName(Values.utf8(value));
                    if (value.matches("(?s)[\"'].*|.*\\h#.*")) {
                        draft.remarks.warn(line, "quotes and comments are part of the name, as in Gorque");
                    }
                }
            }
        } catch (IllegalArgumentException bad) {
            throw draft.remarks.refusal(line, key + ": " + bad.getMessage() + ".");
        }
    }
}
