package io.berth.main.backup;

import io.berth.config.ApiAccess;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names at the top of a backup. They are part of its format, and each is also that part's name in a home. */
final class Parts {
    static final String DATABASE = "berth.db";
    static final String CONFIG = "config.yaml";
    static final String KEYS = "keys";
    static final String NODE_ID = "node-id";
    static final String TOKEN = "token";
    static final String PILOT_PORT = "pilot-port";
    static final String POOLS = "pools";
    static final String SITE_CERTIFICATES = "site-certificates";
    static final String JOB_LOGS = "logs";
    static final String PILOT_LOGS = "pilot-logs";

    static final List<String> LOGS = List.of(JOB_LOGS, PILOT_LOGS);
    static final Set<String> ALL =
            Set.of(DATABASE, CONFIG, KEYS, NODE_ID, TOKEN, PILOT_PORT, POOLS, SITE_CERTIFICATES, JOB_LOGS, PILOT_LOGS);

    private Parts() {}

    /** The files that the {@code tls} settings name, by their keys. */
    static Map<String, String> siteFiles(ApiAccess access) {
        Map<String, String> files = new LinkedHashMap<>();
        files.put("cert_file", access.certFile());
        files.put("key_file", access.keyFile());
        files.put("ca_file", access.caFile());
        files.values().removeIf(String::isEmpty);
        return files;
    }

    static String ofSiteFile(String key) {
        return SITE_CERTIFICATES + "/" + key + ".pem";
    }
}
