package io.berth.cli.caller;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WindowsCallerTest {
    /** The first five are the examples in Microsoft's "Parsing C command-line arguments". */
    @Test
    void commandLineComesApartAsTheCRuntimeWouldHaveIt() {
        assertThat(WindowsCaller.split("\"a b c\" d e")).containsExactly("a b c", "d", "e");
        assertThat(WindowsCaller.split("a\\\\\\b d\"e f\"g h")).containsExactly("a\\\\\\b", "de fg", "h");
        assertThat(WindowsCaller.split("a\\\\\\\"b c d")).containsExactly("a\\\"b", "c", "d");
        assertThat(WindowsCaller.split("a\\\\\\\\\"b c\" d e")).containsExactly("a\\\\b c", "d", "e");
        assertThat(WindowsCaller.split("a\"b\"\" c d")).containsExactly("ab\" c d");
        assertThat(WindowsCaller.split(" \"\"\t *.txt ")).containsExactly("", "*.txt");
    }

    @Test
    void pathsOfEitherSystemAreResolvedOnBoth() {
        assertThat(RawPaths.resolve("/home/ada", "D:\\data")).isEqualTo("D:\\data");
        assertThat(RawPaths.resolve("C:\\Users\\ada", "/data")).isEqualTo("/data");
        assertThat(RawPaths.resolve("C:\\Users\\ada", "out.txt")).isEqualTo("C:\\Users\\ada\\out.txt");
        assertThat(RawPaths.resolve("C:\\Users\\ada", "\\out.txt")).isEqualTo("C:\\out.txt");
        assertThat(RawPaths.resolve("\\\\server\\share\\", "out.txt")).isEqualTo("\\\\server\\share\\out.txt");
        assertThat(RawPaths.resolve("/data", "\\odd")).isEqualTo("/data/\\odd");
    }
}
