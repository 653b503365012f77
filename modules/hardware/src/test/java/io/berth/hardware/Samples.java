package io.berth.hardware;

/** Reports in the shape that nvidia-smi writes, cut down to what a test is about. */
final class Samples {
    private Samples() {}

    static String report(String... cards) {
        return """
                <?xml version="1.0" ?>
                <!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
                <nvidia_smi_log>
                  <cuda_version>12.4</cuda_version>
                """ + String.join("", cards) + "</nvidia_smi_log>\n";
    }

    static String card(String pciAddress, String uuid) {
        return card(pciAddress, uuid, """
                <fb_memory_usage><total>24576 MiB</total><used>300 MiB</used></fb_memory_usage>
                <bar1_memory_usage><total>256 MiB</total><used>2 MiB</used></bar1_memory_usage>
                <utilization><gpu_util>17 %</gpu_util><memory_util>3 %</memory_util></utilization>
                <temperature><gpu_temp>52 C</gpu_temp></temperature>
                """);
    }

    static String card(String pciAddress, String uuid, String details) {
        return "<gpu id=\"%s\">\n<product_name>Test Card</product_name>\n<uuid>%s</uuid>\n%s</gpu>\n"
                .formatted(pciAddress, uuid, details);
    }
}
