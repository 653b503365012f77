package io.berth.runner.macos;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.runner.macos.ProcessTable.Row;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class StructuresTest {
    /**
     * Two kinfo_proc and a rusage_info_v2, as clang laid them out from Apple's headers, alike for arm64 and amd64. Each
     * word that is not zero is given with its offset.
     */
    private static final String COMPILED = """
            0:00f15365 8:fa000000 36:02000000 40:f5010000 232:02000000 236:00000020 560:4d000000 564:f4010000
            648:01f15365 684:05000000 688:f6010000 1208:f5010000 1212:f4010000
            1312:00366e01 1320:009f2400 1360:01000000 1368:000000c0 1392:80a90300 1400:c05d0000""";

    @Test
    void processesAreReadByApplesLayout() {
        assertThat(Structures.rows(compiled(0, 1296)))
                .containsExactly(
                        new Row(501, 77, 500, 1_700_000_000_000_250L, true, 1 << 29),
                        new Row(502, 501, 500, 1_700_000_001_000_000L, false, 0));
    }

    @Test
    void timesAreTicksOfTheTimeBaseAndMemoryIsTheFootprint() {
        assertThat(Structures.use(compiled(1296, 1456), 24_000_000)).isEqualTo(new ProcessTable.Use(1111, 3L << 30));
    }

    @Test
    void markCountsInTheEnvironmentAndNotAmongTheArguments() {
        String grep = "\3\0\0\0/usr/bin/grep\0\0\0grep\0\0BERTH_ATTEMPT_MARK=other\0";

        assertThat(markIn(grep + "HOME=/\0BERTH_ATTEMPT_MARK=own\0\0\0")).isEqualTo("own");
        assertThat(markIn(grep)).isEmpty();
        assertThat(markIn("\1")).isEmpty();
    }

    private static String markIn(String strings) {
        return Structures.mark(strings.getBytes(StandardCharsets.ISO_8859_1));
    }

    private static byte[] compiled(int from, int to) {
        ByteBuffer bytes = ByteBuffer.allocate(1456);
        for (String word : COMPILED.split("\\s+", -1)) {
            String[] parts = word.split(":", -1);
            bytes.put(Integer.parseInt(parts[0]), HexFormat.of().parseHex(parts[1]));
        }
        byte[] part = new byte[to - from];
        bytes.get(from, part);
        return part;
    }
}
