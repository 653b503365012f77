package io.berth.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind: ssh, hosts: a, partition: gpu | pools.partition: a pool of kind ssh has no use for it
            kind: ssh, hosts: a, directives: [-x] | pools.directives: a pool of kind ssh has no use for it
            kind: slurm, ssh_options: [-v] | pools.ssh_options: a pool of kind slurm has no use for it
            kind: slurm, hosts: a | only a pool of kind ssh
            kind: ssh | needs a list of hosts
            """)
    void aSettingOfAnotherKindOfPoolIsRefused(String fields, String words) {
        assertThatThrownBy(() -> ConfigEditor.settingsIn("pools: [{name: p, " + fields + "}]"))
                .hasMessageContaining(words);
    }
}
