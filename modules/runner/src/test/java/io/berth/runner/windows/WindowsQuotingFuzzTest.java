package io.berth.runner.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class WindowsQuotingFuzzTest {
    @Property(seed = "1")
    void programSplitsItsLineIntoTheWordsThatWereGiven(@ForAll("words") List<String> words) {
        List<String> command = Stream.concat(Stream.of("x.exe"), words.stream()).toList();

        assertThat(split(WindowsQuoting.forProgram(command))).isEqualTo(command);
    }

    @Property(seed = "1")
    void cmdFindsNoOperatorAndAProgramBehindItGetsTheWords(@ForAll("words") List<String> words) {
        String line = WindowsQuoting.forCmd(words);

        assertThat(line.replaceAll("\"[^\"]*\"", "")).doesNotContainPattern("[&|<>^()%!,;=\"]");
        assertThat(split(line)).isEqualTo(words);
    }

    @Provide
    Arbitrary<List<String>> words() {
        return Arbitraries.strings()
                .withChars("\\\\\"\" \t&|<>^()%!,;=*'a\u00e9")
                .ofMaxLength(8)
                .list()
                .ofMaxSize(5);
    }

    /** By the rules of Microsoft's C runtime. */
    private static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean quoted = false;
        boolean begun = false;
        Matcher piece = Pattern.compile("(\\\\*)\"|.").matcher(line + " ");
        for (int at = 0; piece.find(at); ) {
            at = piece.end();
            if (piece.group(1) != null) {
                int backslashes = piece.group(1).length();
                word.append("\\".repeat(backslashes / 2));
                if (backslashes % 2 == 1) {
                    word.append('"');
                } else if (quoted && line.startsWith("\"", at)) {
                    word.append('"');
                    at++;
                } else {
                    quoted = !quoted;
                }
                begun = true;
            } else if (quoted || !piece.group().isBlank()) {
                word.append(piece.group());
                begun = true;
            } else if (begun) {
                words.add(word.toString());
                word.setLength(0);
                begun = false;
            }
        }
        return words;
    }
}
