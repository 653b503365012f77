package io.berth.scheduling.requirement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.v1.Ad;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequirementsTest {
    private static final Ad AD = Ad.newBuilder()
            .setName("gpu-10")
            .putLabels("rack", "a1")
            .setOs("linux")
            .setArchitecture("amd64")
            .setCpuCores(8)
            .setCpuModel("EPYC 7302")
            .setTotalMemoryMb(65_536)
            .setAvailableMemMb(60_000)
            .setTimestamp(1_800_000_000)
            .setHostType("container")
            .setGpuCount(1)
            .setGpuVendor("nvidia")
            .addGpuModels("NVIDIA A100")
            .addGpuMemoryMb(81_920)
            .setCudaVersion("12.4")
            .build();

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            ` `                                                          ; true
            ad.cpu_cores >= 8                                            ; true
            ad.cpu_cores >= 8.0                                          ; true
            ad.cpu_cores >= 8.5                                          ; false
            ad.cpu_cores == 8.0                                          ; true
            8.5 != ad.cpu_cores                                          ; true
            ad.os == 'linux' && ad.architecture == "amd64"               ; true
            ad.name.startsWith('gpu') && ad.cpu_model.matches('EPYC')    ; true
            ad.total_memory_mb > ad.available_mem_mb && ad.timestamp > 0 ; true
            ad.host_type == 'container' && ad.gpu_vendor == 'nvidia'     ; true
            ad.cuda_version >= '12' && ad.rocm_version == ''             ; true
            ad.gpu_models.exists(m, m.contains('A100'))                  ; true
            ad.gpu_memory_mb[0] >= 40000                                 ; true
            ad.gpu_memory_mb[ad.gpu_count] >= 0                          ; false
            ad.labels.rack == 'a1'                                       ; true
            ad.labels.room == 'b'                                        ; false
            !has(ad.labels.room)                                         ; true
            ad["os"] == 'linux' && 'cuda_version' in ad                  ; true
            ad.total_memory_mb / 1024.0 >= 64.0                          ; true
            ad.total_memory_mb / 1024.0 > 64.0                           ; false
            ad.gpu_models != null && ad.gpu_memory_mb[0] * 0.5 > 40000   ; true
            ad.cpu_cores in [4.0, 8.0]                                   ; true
            """)
    void judgesTheAd(String text, boolean expected) {
        assertThat(Requirements.compile(text).matches(AD)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            ad.gpu_cout >= 1       ; the ad has no field 'gpu_cout' (column 4). Did you mean 'gpu_count'?
            true && ad.zzzzzz      ; (column 12). Its fields are name, labels, os,
            gpu_count >= 1         ; 'gpu_count' is not a known name (column 1). Did you mean 'ad.gpu_count'?
            ad.gpu_vendor == nvidia; 'nvidia' is not a known name (column 18). Fields start with 'ad.', and text needs quotes.
            ad.gpu_count >= '2'    ; '>=' does not apply to the types (int, string) (column 14)
            ad.gpu_count == '2'    ; '==' does not apply to the types (int, string) (column 14)
            ad['gpu_cout'] > 0     ; does not apply to the types (berth.v1.Ad, string)
            ad.os > 1.5            ; '>' does not apply to the types (string, double)
            ad.gpu_count           ; must be true or false, but this one has the type int
            ad.gpu_count >=        ; not valid CEL (column 16): it ends too early.
            ad.gpu_count = 1       ; not valid CEL (column 14)
            ad.name.matches('(')   ; (column 17): Regex validation failed
            """)
    void refusesWithThePositionAndAFix(String text, String expected) {
        assertThatThrownBy(() -> Requirements.compile(text)).hasMessageContainingAll("BAD_REQUIREMENT", expected);
    }

    @Test
    void listsOfANodeWithoutGpusAreNullAsInTasch() {
        assertThat(Requirements.compile("ad.gpu_models == null").matches(Ad.getDefaultInstance()))
                .isTrue();
        assertThat(Requirements.compile("ad.gpu_models == null").matches(AD)).isFalse();
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> Requirements.compile("(".repeat(2000) + "true" + ")".repeat(2000)))
                .hasMessageContaining("BAD_REQUIREMENT");
    }

    @Test
    void runawayLoopIsCutShortAndMatchesNothing() {
        String ten = "[0,1,2,3,4,5,6,7,8,9]";
        String text = (ten + ".all(x, ").repeat(10) + "true" + ")".repeat(10);

        assertThat(Requirements.compile(text).matches(AD)).isFalse();
    }

    @Test
    void whatWouldUseUpTheMemoryIsRefused() {
        assertThatThrownBy(() -> Requirements.compile("['a']" + ".map(x, x+x+x+x+x+x+x+x)".repeat(11) + " == []"))
                .hasMessageContaining("would build too much");
        for (String pattern : List.of("'((a{1000}){1000}){1000}'", "'((a{10' + '00}){10' + '00}){10' + '00}'")) {
            assertThatThrownBy(() -> Requirements.compile("[" + pattern + "].all(p, ad.name.matches(p))"))
                    .hasMessageContaining("repeats too much");
        }
    }

    @Test
    void longAndNestedRequirementsOfTheUsualKindAreTaken() {
        String names = IntStream.range(0, 350)
                .mapToObj(node -> "'gpu-" + node + "'")
                .collect(Collectors.joining(",", "[", "]"));

        assertThat(List.of(
                        names + ".exists(n, ad.name == n)",
                        names + ".filter(n, n.endsWith('0')).exists(n, ad.name == n)",
                        "ad.gpu_memory_mb.map(m, m / 1024).filter(g, g >= 40).all(g, g < 100)",
                        "['A100', 'H10{2}'].exists(p, ad.gpu_models.exists(m, m.matches(p)))",
                        "ad.name.matches('^(gpu|cpu){1}-([0-9]{1,3}[.]?){1,4}$') && ad.name.matches('^' + ad.name)"))
                .allMatch(text -> Requirements.compile(text).matches(AD));
    }

    @Test
    void storedTextThatNoLongerCompilesMatchesNothing() {
        assertThat(Requirements.compileStored("ad.retired_field").matches(AD)).isFalse();
    }
}
