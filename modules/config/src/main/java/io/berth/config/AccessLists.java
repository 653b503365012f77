package io.berth.config;

import com.sun.security.auth.module.NTSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.EnumSet;
import java.util.List;

/** What stands for a mode on Windows. */
final class AccessLists {
    private AccessLists() {}

    /** Leaves only this account on the path's list, and on the lists of what is later made under it. */
    static void restrict(Path path) throws IOException {
        AclFileAttributeView list = Files.getFileAttributeView(path, AclFileAttributeView.class);
        if (list == null) {
            throw new IOException("the file system of " + path + " cannot keep other accounts out");
        }
        AclEntry.Builder entry = AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(thisAccount(path))
                .setPermissions(EnumSet.allOf(AclEntryPermission.class));
        if (Files.isDirectory(path)) {
            entry.setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT);
        }
        list.setAcl(List.of(entry.build()));
    }

    /** Not the file's owner, which in an elevated shell is the group of administrators. */
    private static UserPrincipal thisAccount(Path path) throws IOException {
        // With its domain, since a bare name may also be the machine's or a domain account's.
        NTSystem login = new NTSystem();
        return path.getFileSystem()
                .getUserPrincipalLookupService()
                .lookupPrincipalByName(login.getDomain() + "\\" + login.getName());
    }
}
