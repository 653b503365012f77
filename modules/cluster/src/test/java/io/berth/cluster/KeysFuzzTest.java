package io.berth.cluster;

import static io.berth.testing.Guard.promptly;
import static io.berth.testing.Guard.valueOrRefusal;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.berth.config.ConfigException;
import io.berth.testing.Damage;
import io.berth.testing.Pems;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class KeysFuzzTest {
    private static final String HEAD = "berth1+worker+gpu-1:7946,[fd00::3]:1+";
    private static final String FILES = Pems.CERTIFICATE + "\0" + Pems.CERTIFICATE + Pems.KEY + "\0" + "2c".repeat(16);
    private static final String BODY = HEAD + encoded(FILES.getBytes(US_ASCII));
    private static final String LINE = withChecksum(BODY);

    @Property(seed = "1")
    void inviteThatWasDamagedOnItsWayIsWholeOrIsRefused(@ForAll("mails") byte[] mail) {
        valueOrRefusal(ConfigException.class, () -> Invite.parse(mail))
                .ifPresent(invite -> assertThat(invite.line()).isEqualTo(LINE));
    }

    @Provide
    Arbitrary<byte[]> mails() {
        return Damage.toBytes(LINE, "Here:\r\n> " + LINE.replaceAll("(.{70})", "$1\r\n> "));
    }

    @Property(seed = "1")
    void inviteWithTheRightChecksumCanBePassedOnOrIsRefused(@ForAll("bodies") String body) {
        valueOrRefusal(
                        ConfigException.class,
                        () -> Invite.parse(withChecksum(body).getBytes(UTF_8)))
                .ifPresent(invite -> assertThat(
                                Invite.parse(invite.line().getBytes(UTF_8)).masters())
                        .isNotEmpty()
                        .isEqualTo(invite.masters()));
    }

    @Provide
    Arbitrary<String> bodies() {
        return Arbitraries.oneOf(List.of(
                Damage.toText(HEAD).map(head -> head + BODY.substring(HEAD.length())),
                Damage.toBytes(FILES).map(files -> HEAD + encoded(files)),
                Pems.damaged().map(pem -> HEAD + encoded((new String(pem, US_ASCII) + "\0").getBytes(US_ASCII)))));
    }

    @Example
    void textThatKeepsBeginningAnInviteTakesNoLongerThanItsLength() {
        for (String flood : List.of("berth1+", "berth1+a+", "berth1")) {
            assertThat(valueOrRefusal(
                            ConfigException.class,
                            () -> Invite.parse(flood.repeat(100_000).getBytes(US_ASCII))))
                    .isEmpty();
        }
    }

    @Property(seed = "1")
    void revocationsAreWrittenBackUnchangedOrAreRefused(@ForAll("lists") String text) {
        valueOrRefusal(GeneralSecurityException.class, () -> Revocations.parse(text))
                .ifPresent(list -> promptly(() -> {
                    assertThat(Revocations.parse(list.text())).isEqualTo(list);
                    assertThat(list.and("next", Instant.EPOCH).cover(Subject.worker("next", list.generation())))
                            .isTrue();
                }));
    }

    @Provide
    Arbitrary<String> lists() {
        return Damage.toText("gpu-1 1\r\n\ngpu-2 3\ngpu-1 2\n");
    }

    @Property(seed = "1")
    void identityCanSignForItsCertificateOrIsRefused(@ForAll("pems") byte[] pem) {
        valueOrRefusal(GeneralSecurityException.class, () -> Identity.fromPem(new String(pem, US_ASCII)))
                .ifPresent(identity -> promptly(() -> {
                    X509Certificate written = Identity.certificateFromPem(identity.pem());
                    assertThat(Identity.isSignedBy(written, pem, identity.sign(pem)))
                            .isTrue();
                    assertThat(Subject.of(written).generation()).isNotNegative();
                }));
    }

    @Provide
    Arbitrary<byte[]> pems() {
        return Pems.damaged();
    }

    private static String encoded(byte[] files) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(files);
    }

    private static String withChecksum(String body) {
        return body + "+" + Hashing.crc32().hashString(body, US_ASCII);
    }
}
