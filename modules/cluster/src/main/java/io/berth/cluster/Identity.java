package io.berth.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;

/** A private key and its certificate. They share one PEM file, so that a crash cannot leave one without the other. */
record Identity(PrivateKey key, X509Certificate certificate) {
    static final String SIGNATURE_ALGORITHM = "SHA256withECDSA";

    private static final String KEY_LABEL = "PRIVATE KEY";
    private static final String CERTIFICATE_LABEL = "CERTIFICATE";
    private static final int PEM_LINE_LENGTH = 64;

    static Identity fromPem(String pem) throws GeneralSecurityException {
        PrivateKey key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(decode(KEY_LABEL, pem)));
        return checked(key, certificateFromPem(pem));
    }

    static Identity checked(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        if (!isSignedBy(certificate, new byte[0], sign(key, new byte[0]))) {
            throw new GeneralSecurityException("the key does not belong to the certificate");
        }
        return new Identity(key, certificate);
    }

    static KeyPair newKeyPair() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot create a P-256 key", e);
        }
    }

    static X509Certificate certificateFromPem(String pem) throws GeneralSecurityException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(decode(CERTIFICATE_LABEL, pem)));
    }

    String pem() {
        return certificatePem() + keyPem();
    }

    String keyPem() {
        return encode(KEY_LABEL, key.getEncoded());
    }

    String certificatePem() {
        return pemOf(certificate);
    }

    static String pemOf(X509Certificate certificate) {
        try {
            return encode(CERTIFICATE_LABEL, certificate.getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A certificate that was decoded cannot be encoded", e);
        }
    }

    byte[] sign(byte[] message) {
        try {
            return sign(key, message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot sign with a P-256 key", e);
        }
    }

    private static byte[] sign(PrivateKey key, byte[] message) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(SIGNATURE_ALGORITHM);
        signature.initSign(key);
        signature.update(message);
        return signature.sign();
    }

    static boolean isSignedBy(X509Certificate signer, byte[] message, byte[] proof) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(SIGNATURE_ALGORITHM);
        signature.initVerify(signer.getPublicKey());
        signature.update(message);
        return signature.verify(proof);
    }

    /** Leaves the key out. */
    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().getName();
    }

    private static String encode(String label, byte[] der) {
        String body =
                Base64.getMimeEncoder(PEM_LINE_LENGTH, "\n".getBytes(US_ASCII)).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    private static byte[] decode(String label, String pem) throws GeneralSecurityException {
        String header = "-----BEGIN " + label + "-----";
        int start = pem.indexOf(header);
        int end = pem.indexOf("-----END " + label + "-----", start + header.length());
        if (start < 0 || end < 0) {
            throw new GeneralSecurityException("it has no complete " + label + " block");
        }
        try {
            return Base64.getMimeDecoder().decode(pem.substring(start + header.length(), end));
        } catch (IllegalArgumentException e) {
            throw new GeneralSecurityException("its " + label + " block is not Base64", e);
        }
    }
}
