package io.berth.scheduling.requirement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemandsTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            ad.cpu_cores >= 4                                                 ; 4000       ;
            ad.cpu_cores > 4                                                  ; 4000       ;
            ad.cpu_cores == 4.0                                               ; 4000       ;
            ad.cpu_cores >= 4u                                                ; 4000       ;
            ad.cpu_cores >= 0.5 && ad.total_memory_mb >= 511.5                ; 500        ; 512
            4 <= ad.cpu_cores && 1e3 < ad.total_memory_mb                     ; 4000       ; 1000
            (ad.cpu_cores >= 2 && (ad.os == 'linux' && ad.cpu_cores >= 6))    ; 6000       ;
            ad.total_memory_mb >= 512 && (ad.cpu_cores >= 8 || ad.os == 'x')  ;            ; 512
            ad.cpu_cores >= 1e30 && ad.total_memory_mb >= 99999999999         ; 1000000000 ; 2147483647
            ad.cpu_cores >= 8 || ad.gpu_count >= 1                            ;            ;
            !(ad.cpu_cores >= 8)                                              ;            ;
            ad.gpu_count > 0 ? ad.cpu_cores >= 8 : true                       ;            ;
            ad.cpu_cores <= 8 && 8 >= ad.cpu_cores && ad.cpu_cores != 2       ;            ;
            ad.cpu_cores >= 0 && ad.total_memory_mb > -1                      ;            ;
            ad.cpu_cores >= ad.gpu_count * 4                                  ;            ;
            ad.available_mem_mb >= 512 && ad.gpu_count >= 2                   ;            ;
            ad.cpu_model != 'ad.cpu_cores >= 8' // ad.total_memory_mb >= 9    ;            ;
            {'cpu_cores': 9}.cpu_cores >= 8                                   ;            ;
            ` `                                                               ;            ;
            """)
    void onlyWhatEveryMatchingNodeMustHaveIsReserved(String text, Integer cpuMillis, Integer memoryMb) {
        Demands demands = Demands.of(text);

        assertThat(demands.cpuMillis().orElse(null)).isEqualTo(cpuMillis);
        assertThat(demands.memoryMb().orElse(null)).isEqualTo(memoryMb);
    }

    @Test
    void faultyRequirementIsRefused() {
        assertThatThrownBy(() -> Demands.of("ad.cpu_core >= 4")).hasMessageContaining("Did you mean 'cpu_cores'?");
    }

    @Test
    void vendorIsDemandedOnlyIfNothingElseWillDo() {
        assertThat(Demands.of("ad.cpu_cores > 1 && 'amd' == ad.gpu_vendor").gpuVendor())
                .contains("amd");
        assertThat(Demands.of("ad.gpu_vendor == 'amd' || ad.os == 'linux'").gpuVendor())
                .isEmpty();
        assertThat(Demands.of("ad.gpu_vendor != 'amd'").gpuVendor()).isEmpty();
    }
}
