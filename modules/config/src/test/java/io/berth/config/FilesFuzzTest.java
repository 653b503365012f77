package io.berth.config;

import static io.berth.testing.Guard.valueOrRefusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.testing.Damage;
import io.berth.testing.FuzzFiles;
import io.berth.testing.Pems;
import java.net.URI;
import java.nio.file.Path;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FilesFuzzTest {
    private static final Home HOME = Home.at(FuzzFiles.FOLDER);

    @Property(seed = "1")
    void keyIsTheCertificatesOrIsRefused(@ForAll("pems") byte[] content) {
        Path file = FuzzFiles.write("both.pem", content);
        valueOrRefusal(ConfigException.class, () -> PemFiles.keyAndChain(file, file))
                .ifPresent(identity -> assertThat(identity.key().getAlgorithm())
                        .isEqualTo(identity.chain().get(0).getPublicKey().getAlgorithm()));
    }

    @Provide
    Arbitrary<byte[]> pems() {
        return Pems.damaged();
    }

    @Property(seed = "1")
    void endpointCanBeUsedOrIsAbsent(@ForAll("endpoints") byte[] content) {
        FuzzFiles.write("endpoint", content);
        Endpoint.read(HOME).map(Endpoint::localApi).ifPresent(api -> {
            assertThat(api.port()).isBetween(0, 65_535);
            assertThat(URI.create("http://" + api + "/").getAuthority()).isEqualTo(api.toString());
        });
    }

    @Provide
    Arbitrary<byte[]> endpoints() {
        String rest = "\npid=1\nnode_name=a\ngrpc_port=50051\nhttp_port=9090\nwarning.0=b\n";
        return Damage.toBytes("host=127.0.0.1" + rest, "host=\\:\\:1\nloopback_port=4000" + rest);
    }
}
