package io.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.Page;
import io.berth.main.Main;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;
import picocli.CommandLine.ParameterException;

/** The manual's examples parse. It lives in this module because only here are the daemon's commands known too. */
class ManualCommandsTest {
    private static final CommandTree COMMANDS = new CommandTree(ReflectionSupport.newInstance(Main.class));

    /** A comment, a word with its quotes, or an operator. */
    private static final Pattern TOKEN = Pattern.compile("#.*|(?:'[^']*'|\"[^\"]*\"|[^\\s'\"|&;<>()])+|\\S");

    @Test
    void everyCommandInACodeBlockParses() throws IOException {
        List<List<String>> commands = Page.all().stream()
                .flatMap(page -> page.find(FencedCodeBlock.class))
                .filter(block -> List.of("sh", "console", "bat").contains(block.getInfo()))
                .flatMap(block -> block.getLiteral()
                        .replace("\\\n", " ")
                        .lines()
                        .filter(line -> !block.getInfo().equals("console") || line.startsWith("$ ")))
                .flatMap(line -> commandsIn(line).stream())
                .toList();

        assertThat(commands).hasSizeGreaterThan(50);
        assertThat(commands.stream().flatMap(ManualCommandsTest::refusalOf)).isEmpty();
    }

    @Test
    void soDoesEveryEquivalentOfAnotherSchedulersCommand() throws IOException {
        List<List<String>> commands = Page.all().stream()
                .filter(page -> page.file().endsWith("migrating.md"))
                .flatMap(page -> page.find(Code.class))
                .flatMap(span -> commandsIn(span.getLiteral()).stream())
                .filter(words -> words.size() > 1)
                .toList();

        assertThat(commands).hasSizeGreaterThan(50);
        assertThat(commands.stream().flatMap(ManualCommandsTest::refusalOf)).isEmpty();
    }

    @Test
    void mistakesAreFoundWhereverTheShellWouldRunThem() {
        List<List<String>> commands =
                commandsIn("id=$(berth submit --gpu 1 'a; b') && A=1 berth log \"$id\" > out  # berth jobs");

        assertThat(commands).containsExactly(List.of("submit", "--gpu", "1", "a; b"), List.of("log", "42"));
        assertThat(commands.stream().flatMap(ManualCommandsTest::refusalOf)).hasSize(2);
    }

    /** The arguments of each {@code berth} that begins a command. A variable stands for a job's id. */
    private static List<List<String>> commandsIn(String line) {
        List<List<String>> commands = new ArrayList<>();
        List<String> words = new ArrayList<>();
        for (String token :
                TOKEN.matcher(line + "\n;").results().map(MatchResult::group).toList()) {
            if (token.matches("#.*|[|&;<>()]")) {
                if (!words.isEmpty() && words.get(0).matches("(.*/)?berth")) {
                    commands.add(List.copyOf(words.subList(1, words.size())));
                }
                words.clear();
            } else if (!words.isEmpty() || !token.matches("\\$|sudo|do|\\w+=.*")) {
                words.add(token.replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2").replaceAll("\\$\\w+", "42"));
            }
        }
        return commands;
    }

    private static Stream<String> refusalOf(List<String> arguments) {
        try {
            COMMANDS.parse(arguments);
            return Stream.empty();
        } catch (ParameterException mistake) {
            return Stream.of("berth " + String.join(" ", arguments) + ": " + mistake.getMessage());
        }
    }
}
