package io.berth.cli;

import static io.berth.testing.Guard.valueOrRefusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.cli.caller.CommandList;
import io.berth.cli.client.Login;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.testing.Damage;
import io.berth.testing.FuzzFiles;
import java.net.URI;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FilesFuzzTest {
    private static final Home HOME = Home.at(FuzzFiles.FOLDER);

    @Property(seed = "1")
    void commandListHoldsOnlyCommands(@ForAll("lists") byte[] content) {
        FuzzFiles.write("list", content);
        valueOrRefusal(BerthException.class, () -> CommandList.read("list", FuzzFiles.FOLDER.toString(), warning -> {}))
                .ifPresent(commands -> {
                    String text = commands.toString(ISO_8859_1);
                    assertThat(text).endsWith("\n").doesNotContain("\0", "\r\n");
                    assertThat(text.substring(0, text.length() - 1).split("\n", -1))
                            .noneMatch(line -> line.matches("(?s)[ \t]*+(#.*)?"));
                });
    }

    @Provide
    Arbitrary<byte[]> lists() {
        String list = "# sweep\r\necho 'a b'\r\n\r\n  true # c\n";
        return Damage.toBytes(list, list.replace("\n", ""), new String(list.getBytes(UTF_16), ISO_8859_1));
    }

    @Property(seed = "1")
    void loginCanBeUsedOrIsRefused(@ForAll("logins") byte[] content) {
        FuzzFiles.write("login", content);
        valueOrRefusal(ConfigException.class, () -> Login.read(HOME).orElseThrow())
                .ifPresent(login -> {
                    assertThat(login.token()).matches("[!-~]+");
                    assertThat(login.nodes())
                            .isNotEmpty()
                            .allMatch(node -> URI.create("https://" + node).isAbsolute());
                });
    }

    @Provide
    Arbitrary<byte[]> logins() {
        return Damage.toBytes("#c\nnodes=gpu-1\\:50051,[\\:\\:1]\\:9\ntoken=t\nauthority=a\nca_file=/\\u00e9.pem\n");
    }
}
