package io.berth.runner.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.runner.os.StartException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowsQuotingTest {
    @Test
    void programGetsQuotesOnlyWhereItWouldSplitOrExpandAWord() {
        assertThat(WindowsQuoting.forProgram(List.of("C:\\a b\\x.exe", "plain", "a\\b\\", "", "a b", "*.txt", "x&y")))
                .isEqualTo("\"C:\\a b\\x.exe\" plain a\\b\\ \"\" \"a b\" \"*.txt\" x&y");
    }

    @Test
    void backslashesAreDoubledOnlyBeforeAQuote() {
        assertThat(WindowsQuoting.forProgram(List.of("x", "a\\ b\\", "a\\\"b")))
                .isEqualTo("\"x\" \"a\\ b\\\\\" \"a\\\\\\\"b\"");
    }

    @Test
    void noOperatorOfCmdIsLeftOutsideQuotes() {
        String line = WindowsQuoting.forCmd(List.of("x.cmd", "a&b", "\"&calc&\"", "\\\"|c", "a,b", "(d)", "^", ">e"));

        assertThat(line.replaceAll("\"[^\"]*\"", "")).isEqualTo("x.cmd" + " ".repeat(7));
    }

    @Test
    void lastValueOfAVariableCountsInWhateverCaseAndTheBlockIsSorted() throws StartException {
        Variables variables = new Variables(Stream.of("Path=old", "b=1=2", "PATH=new", "A=", "nonsense")
                .map(ByteString::copyFromUtf8)
                .toList());

        assertThat(variables.get("path")).contains("new");
        assertThat(new String(variables.block())).isEqualTo("A=\0b=1=2\0PATH=new\0\0");
    }

    @Test
    void bytesThatAreNotTextAreRefused() {
        assertThatThrownBy(() -> new Variables(List.of(ByteString.copyFrom(new byte[] {'A', '=', (byte) 0xff}))))
                .hasMessage("the environment is not UTF-8, and Windows takes only text");
    }
}
