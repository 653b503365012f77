package io.berth.cli.caller;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandListTest {
    private static final String MARK = "\uFEFF";

    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void howAFileWasSavedMakesNoDifference(String encoding) throws IOException {
        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            String text =
                    String.join(lineEnd, MARK + "# sweep", "echo é 訓 # kept ", "", " \t", "  # no", MARK + "  true");

            assertThat(read(text.getBytes(Charset.forName(encoding))).toStringUtf8())
                    .isEqualTo("echo é 訓 # kept \n  true\n");
        }
    }

    @Test
    void otherBytesPassUnchanged() throws IOException {
        byte[] latin1 = "printf 'ÿ\u0085\r\t'\n".getBytes(ISO_8859_1);

        assertThat(read(latin1).toByteArray()).isEqualTo(latin1);
    }

    @Test
    void aCharacterThatNobodyCanSeeIsKeptAndPointedOutOnce() throws IOException {
        String commands = "echo à\necho\u00A0b\necho\u00A0c\n";

        assertThat(read(("#\u00A0a\n" + commands).getBytes(StandardCharsets.UTF_8))
                        .toStringUtf8())
                .isEqualTo(commands);
        read("\033[1mtrue".getBytes(ISO_8859_1));

        assertThat(warnings)
                .satisfiesExactly(
                        first -> assertThat(first).contains("a no-break space in line 3"),
                        second -> assertThat(second).contains("escape code in line 1"));
    }

    @Test
    void aListThatCannotBeRunIsRefusedWithItsCause() {
        assertThatThrownBy(() -> read("a\n\n# b\nc\0\n".getBytes(ISO_8859_1)))
                .hasMessageContaining("NUL byte in line 4");
        assertThatThrownBy(() -> read("\n# nothing\n".getBytes(ISO_8859_1))).hasMessageContaining("holds no commands");
        assertThatThrownBy(() -> read(new byte[0])).hasMessageContaining("holds no commands");
        assertThatThrownBy(() -> read(Arrays.copyOf("true".getBytes(StandardCharsets.UTF_16), 5)))
                .hasMessageContaining("begins as UTF-16");
        assertThatThrownBy(() -> CommandList.read("absent", directory.toString(), warnings::add))
                .hasMessage("BAD_REQUEST: the command list 'absent' does not exist.");
    }

    @Test
    void theLimitCountsEachCommandWithItsLineFeed() {
        byte[] line = new byte[Limits.COMMAND_LIST_BYTES];
        Arrays.fill(line, (byte) 'x');

        assertThatThrownBy(() -> read(line)).hasMessageStartingWith("TOO_LARGE").hasMessageContaining("64 MiB");
    }

    private ByteString read(byte[] content) throws IOException {
        Files.write(directory.resolve("list"), content);
        return CommandList.read("list", directory.toString(), warnings::add);
    }
}
