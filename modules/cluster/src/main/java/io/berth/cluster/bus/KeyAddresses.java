package io.berth.cluster.bus;

import com.google.protobuf.Empty;
import io.berth.api.bus.CertificateRequest;
import io.berth.api.bus.IssuedCertificate;
import io.berth.api.bus.RevocationList;
import io.berth.api.bus.RevokeCertificate;
import io.berth.api.v1.RenewCertificateResponse;
import io.berth.api.v1.RevokeNodeRequest;
import io.berth.api.v1.RevokeNodeResponse;

/** Where certificates are renewed and revoked. An address is on the leader unless it names a member. */
public final class KeyAddresses {
    public static final Address<CertificateRequest, IssuedCertificate> ISSUE = new Address<>(
            "keys.issue", CertificateRequest.getDefaultInstance(), IssuedCertificate.getDefaultInstance());

    /** Answers once a majority of the masters has synced the revocation. */
    public static final Address<RevokeCertificate, Empty> REVOKE =
            new Address<>("keys.revoke", RevokeCertificate.getDefaultInstance(), Addresses.NOTHING);

    /** The scheduler forgets a revoked worker, and gives up what it ran. */
    public static final Address<RevokeNodeRequest, RevokeNodeResponse> EXPEL = new Address<>(
            "scheduler.expel", RevokeNodeRequest.getDefaultInstance(), RevokeNodeResponse.getDefaultInstance());

    /** Takes another member's list, and answers with all that this one then has on disk. */
    public static final Address<RevocationList, RevocationList> SWAP = new Address<>(
            "keys.swap", RevocationList.getDefaultInstance(), RevocationList.getDefaultInstance(), Routes::self);

    public static final Address<Empty, RenewCertificateResponse> RENEW =
            new Address<>("keys.renew", Addresses.NOTHING, RenewCertificateResponse.getDefaultInstance(), Routes::self);

    private KeyAddresses() {}

    public static Address<RevocationList, RevocationList> swap(String busId) {
        return SWAP.on(routes -> busId);
    }

    public static Address<Empty, RenewCertificateResponse> renew(String node) {
        return RENEW.onNode(node);
    }
}
