package io.berth.runner.accounts;

import static io.berth.runner.accounts.SharedServer.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.runner.NeedsRoot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsRoot
class AccountsDirectoryTest {
    private Path parent;
    private Path home;
    private Path forHiddenHomes;

    @BeforeEach
    void prepare(@TempDir Path temporary) throws IOException {
        Path directory = temporary.toRealPath();
        parent = directory.resolve("parent");
        home = parent.resolve("home");
        forHiddenHomes = directory.resolve("hidden");
        AccountsDirectory.make(directory, "rwxr-xr-x");
        AccountsDirectory.make(parent, "rwxr-xr-x");
        AccountsDirectory.make(home, "rwx------");
    }

    @Test
    void liesElsewhereForGoodIfUsersCannotReachTheHomesParent() throws IOException {
        AccountsDirectory.make(parent, "rwx------");
        Path chosen = open();
        AccountsDirectory.make(parent, "rwxr-xr-x");

        assertThat(chosen).hasParentRaw(forHiddenHomes).isEqualTo(open());
    }

    @Test
    void directoryThatAUserMadeInItsPlaceIsNotUsed() throws Exception {
        execute("chmod", "1777", parent.toString());
        execute("install", "-d", "-o", "nobody", parent + "/home-accounts");

        assertThat(open()).hasParentRaw(forHiddenHomes);
    }

    @Test
    void linkInTheHomeChoosesThePlaceWhichOnlyRootMayBeAbleToChange() throws IOException {
        Path chosen = parent.resolve("large-disk");
        AccountsDirectory.make(chosen, "rwxr-xr-x");
        Files.createSymbolicLink(home.resolve("accounts"), chosen);
        assertThat(open()).isEqualTo(chosen);

        AccountsDirectory.make(parent, "rwxrwxrwx");
        assertThatThrownBy(this::open).hasMessageStartingWith(parent + " must belong to root");
    }

    @Test
    void accountWithANewUidDoesNotInheritTheOldOnesFiles() throws IOException {
        AccountsDirectory directory = AccountsDirectory.open(home, forHiddenHomes);
        directory.prepareFor(new Account("ada", 4001, 4001, "/", ""));

        assertThatThrownBy(() -> directory.prepareFor(new Account("ada", 4002, 4002, "/", "")))
                .hasMessageContaining("belongs to uid 4001");
    }

    private Path open() throws IOException {
        return AccountsDirectory.open(home, forHiddenHomes).path();
    }
}
