package io.berth.config;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;

/** The form of the small files that one of Berth's processes writes for another. */
public final class PropertiesText {
    private PropertiesText() {}

    public static byte[] of(Properties fields, String heading) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try {
            fields.store(content, heading);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return content.toByteArray();
    }
}
