package io.berth.cli.output;

import io.berth.api.v1.RenewCertificateResponse;

/** Renewed certificates, for people and for scripts. */
public final class RenewalViews {
    public record Renewed(String node, RenewCertificateResponse dates) {}

    private RenewalViews() {}

    public static String line(Renewed renewed) {
        RenewCertificateResponse dates = renewed.dates();
        return Printable.line(renewed.node()) + " renewed, good until " + Times.local(dates.getExpireTime())
                + (dates.hasSiteExpireTime()
                        ? "; its tls.cert_file until " + Times.local(dates.getSiteExpireTime())
                        : "");
    }

    public static void json(Json json, Renewed renewed) {
        RenewCertificateResponse dates = renewed.dates();
        json.beginObject()
                .field("name", renewed.node())
                .time("expire_time", dates.getExpireTime())
                .time("site_expire_time", dates.hasSiteExpireTime() ? dates.getSiteExpireTime() : null)
                .endObject();
    }
}
