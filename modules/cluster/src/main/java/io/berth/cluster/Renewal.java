package io.berth.cluster;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.CertificateRequest;
import io.berth.api.bus.IssuedCertificate;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Date;

/** A worker's way to a new certificate. The new private key never leaves it. Each step blocks. */
public final class Renewal {
    private final NodeKeys keys;
    private final String nodeName;
    private final KeyPair pair = Identity.newKeyPair();

    public Renewal(NodeKeys keys, String nodeName) {
        this.keys = keys;
        this.nodeName = nodeName;
    }

    /** A master asks nobody. */
    public static void ofMaster(NodeKeys keys, String nodeName, Instant now) {
        keys.adopt(Certificates.newNode(Subject.master(nodeName), keys.signer(), now));
    }

    public CertificateRequest request() {
        Identity current = keys.identity();
        byte[] publicKey = pair.getPublic().getEncoded();
        return CertificateRequest.newBuilder()
                .setNode(nodeName)
                .setPublicKey(ByteString.copyFrom(publicKey))
                .setCurrentPem(current.certificatePem())
                .setSignature(ByteString.copyFrom(current.sign(publicKey)))
                .build();
    }

    /** On a master. The request proves its sender, since it may have waited while that one was revoked. */
    public static IssuedCertificate issue(NodeKeys mastersKeys, CertificateRequest request, Instant now) {
        Revocations revocations = mastersKeys.revocations();
        byte[] encodedKey = request.getPublicKey().toByteArray();
        try {
            X509Certificate current = Identity.certificateFromPem(request.getCurrentPem());
            current.verify(mastersKeys.authority().getPublicKey());
            current.checkValidity(Date.from(now));
            if (revocations.cover(Subject.of(current))
                    || !Identity.isSignedBy(
                            current, encodedKey, request.getSignature().toByteArray())) {
                throw new GeneralSecurityException("it is revoked, or another's");
            }
            PublicKey key = KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(encodedKey));
            Subject subject = Subject.worker(request.getNode(), revocations.generation());
            return IssuedCertificate.newBuilder()
                    .setPem(Identity.pemOf(Certificates.certify(subject, key, mastersKeys.signer(), now)))
                    .build();
        } catch (GeneralSecurityException e) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "the certificate of " + request.getNode() + " cannot be renewed: " + e.getMessage() + ".");
        }
    }

    public void complete(IssuedCertificate issued) throws GeneralSecurityException {
        keys.adopt(Identity.checked(pair.getPrivate(), Identity.certificateFromPem(issued.getPem())));
    }
}
