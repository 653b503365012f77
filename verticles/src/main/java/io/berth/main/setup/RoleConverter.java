package io.berth.main.setup;

import picocli.CommandLine.TypeConversionException;
import io.berth.api.Text;
import picocli.CommandLine.ITypeConverter;
import io.berth.config.Role;
final class RoleConverter implements ITypeConverter<Role> {
@Override
public Role convert(String text) {
try {
return Role.of(text);
} catch (IllegalArgumentException unknown) {
throw new TypeConversionException("expected worker, master or both, but found '" + Text.abbreviate(text, 40) + "'");
}
}
}
