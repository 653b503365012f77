package io.berth.config;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the certificates and keys that a site supplies. Every fault is a {@link ConfigException} that names the file. */
public final class PemFiles {
    private static final int MAX_BYTES = 4 << 20;
    private static final Pattern CERTIFICATE = block("CERTIFICATE");
    private static final Pattern KEY = block("(?:RSA |EC |ENCRYPTED )?PRIVATE KEY");
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    /** A private key, and the chain of certificates that begins with its own. */
    public record KeyAndChain(PrivateKey key, List<X509Certificate> chain) {
        public KeyAndChain {
            chain = List.copyOf(chain);
        }

        /** Leaves the key out. */
        @Override
        public String toString() {
            return chain.get(0).getSubjectX500Principal().getName();
        }
    }

    private PemFiles() {}

    /** At least one. */
    public static List<X509Certificate> certificates(Path file) {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (Matcher found = CERTIFICATE.matcher(read(file)); found.find(); ) {
                certificates.add(
                        (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(decode(found))));
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new ConfigException(file + " holds a damaged certificate (" + e.getMessage() + "). Replace it.", e);
        }
        if (certificates.isEmpty()) {
            throw new ConfigException(file + " holds no certificate. It must be PEM, with a line BEGIN CERTIFICATE.");
        }
        return certificates;
    }

    public static KeyAndChain keyAndChain(Path certFile, Path keyFile) {
        List<X509Certificate> chain = certificates(certFile);
        PublicKey publicKey = chain.get(0).getPublicKey();
        Matcher found = KEY.matcher(read(keyFile));
        if (!found.find()) {
            throw new ConfigException(keyFile + " holds no key. It must be PEM, with a line BEGIN PRIVATE KEY.");
        }
        if (found.group(1).startsWith("ENCRYPTED") || found.group(2).contains("ENCRYPTED")) {
            throw new ConfigException(keyFile + " is protected by a passphrase. Remove that with `openssl pkey`.");
        }
        try {
            byte[] pkcs8 = found.group(1).startsWith("PRIVATE") ? decode(found) : asPkcs8(decode(found), publicKey);
            PrivateKey key =
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            checkPair(key, publicKey);
            return new KeyAndChain(key, chain);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new ConfigException(
                    keyFile + " is not the key of the first certificate in " + certFile + ". Check both files.", e);
        }
    }

    /** OpenSSL's older forms are PKCS #8's payload. The algorithm that they leave out begins the public key. */
    private static byte[] asPkcs8(byte[] bareKey, PublicKey publicKey) {
        byte[] info = publicKey.getEncoded();
        int start = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        fields.writeBytes(VERSION_ZERO);
        fields.write(info, start, 2 + (info[start + 1] & 0x7f));
        fields.writeBytes(der(OCTET_STRING, bareKey));
        return der(SEQUENCE, fields.toByteArray());
    }

    private static byte[] der(int tag, byte[] content) {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (content.length > 0xff) {
            value.write(0x82);
            value.write(content.length >> 8);
        } else if (content.length > 0x7f) {
            value.write(0x81);
        }
        value.write(content.length);
        value.writeBytes(content);
        return value.toByteArray();
    }

    private static void checkPair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(VERSION_ZERO);
        byte[] proof = signature.sign();
        signature.initVerify(publicKey);
        signature.update(VERSION_ZERO);
        if (!signature.verify(proof)) {
            throw new GeneralSecurityException("the key does not belong to the certificate");
        }
    }

    /** It ends at any marker or with the file, so that one that is cut short is found, and no text is searched twice. */
    private static Pattern block(String label) {
        return Pattern.compile("-----BEGIN (" + label + ")-----(.*?)(?=-----|\\z)", Pattern.DOTALL);
    }

    private static byte[] decode(Matcher block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static String read(Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            // PEM is ASCII, which in UTF-16 only has a NUL beside each letter.
            return new String(content.readNBytes(MAX_BYTES), US_ASCII).replace("\0", "");
        } catch (IOException e) {
            throw ConfigException.cannot("read " + file, e, "Check its name and permissions.");
        }
    }
}
