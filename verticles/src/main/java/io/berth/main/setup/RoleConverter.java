package io.berth.main.setup;

import io.berth.api.Text;
import io.berth.config.Role;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

final class RoleConverter implements ITypeConverter<Role> {
    @Override
    public Role convert(String text) {
        try {
            return Role.of(text);
        } catch (IllegalArgumentException unknown) {
            throw new TypeConversionException(
                    "expected worker, master or both, but found '" + Text.abbreviate(text, 40) + "'");
        }
    }
}
