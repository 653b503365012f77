package io.berth.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** A P-256 key that protects nothing, and its certificate. They are fixed so that a seed always gives the same input. */
public final class Pems {
    private static final byte[] CERTIFICATE_DER = Base64.getMimeDecoder().decode("""
            MIIBejCCAR+gAwIBAgIUQvpwSwESfcx4HnqNxbEuUNBNdFYwCgYIKoZIzj0EAwIw
            ETEPMA0GA1UEAwwGc2FtcGxlMCAXDTI2MTIzMDA5MDM1NloYDzIxMjYxMjA2MDkw
            MzU2WjARMQ8wDQYDVQQDDAZzYW1wbGUwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNC
            AAQt9Ph5/7bASiTEl6afVxTgQPdtrxXhWJCqBjglgIlLC0io+G9XEJH8yyhixv6b
            vBfF4HAO9iPDBFqq9MyEUqnro1MwUTAdBgNVHQ4EFgQUSExzXGhYLlRSh3P6eIaD
            1RmXACIwHwYDVR0jBBgwFoAUSExzXGhYLlRSh3P6eIaD1RmXACIwDwYDVR0TAQH/
            BAUwAwEB/zAKBggqhkjOPQQDAgNJADBGAiEA6m5dZynxrzhXjFdx9zPOPAQtjE4K
            3I8vPFZ2/3jjUlMCIQDpK/kKbbUDvKlniuy3JE5krvmctaCX0NM78dYLRjE0iA==""");
    private static final byte[] KEY_DER = Base64.getMimeDecoder().decode("""
            MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgLT6aqEXL8BoSepLt
            lOx4lV71CSXw/wdYrySP297e/3GhRANCAAQt9Ph5/7bASiTEl6afVxTgQPdtrxXh
            WJCqBjglgIlLC0io+G9XEJH8yyhixv6bvBfF4HAO9iPDBFqq9MyEUqnr""");

    /** In OpenSSL's older form. */
    private static final byte[] BARE_KEY_DER = Base64.getMimeDecoder().decode("""
            MHcCAQEEIC0+mqhFy/AaEnqS7ZTseJVe9Qkl8P8HWK8kj9ve3v9xoAoGCCqGSM49
            AwEHoUQDQgAELfT4ef+2wEokxJemn1cU4ED3ba8V4ViQqgY4JYCJSwtIqPhvVxCR
            /MsoYsb+m7wXxeBwDvYjwwRaqvTMhFKp6w==""");

    public static final String CERTIFICATE = block("CERTIFICATE", CERTIFICATE_DER);
    public static final String KEY = block("PRIVATE KEY", KEY_DER);

    private Pems() {}

    /** Both in one file, damaged in the text or in what it encodes. */
    public static Arbitrary<byte[]> damaged() {
        String bareKey = block("EC PRIVATE KEY", BARE_KEY_DER);
        return Arbitraries.oneOf(List.of(
                Damage.toBytes(CERTIFICATE + KEY, bareKey + CERTIFICATE + CERTIFICATE),
                damagedBlock("CERTIFICATE", CERTIFICATE_DER, KEY),
                damagedBlock("PRIVATE KEY", KEY_DER, CERTIFICATE),
                damagedBlock("EC PRIVATE KEY", BARE_KEY_DER, CERTIFICATE)));
    }

    private static Arbitrary<byte[]> damagedBlock(String label, byte[] der, String rest) {
        return Damage.toBytes(der).map(damaged -> (block(label, damaged) + rest).getBytes(US_ASCII));
    }

    private static String block(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + label
                + "-----\n";
    }
}
