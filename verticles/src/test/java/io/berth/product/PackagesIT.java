package io.berth.product;

import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The packages are really installed, in namespaces that hide the checkout and keep every change from the machine. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "installing needs root, dpkg and rpm: run scripts/test --all")
class PackagesIT {
    private static final String SYSTEM = """
            mkdir layers home
            mount -t tmpfs tmpfs layers
            for folder in etc usr var; do
              mkdir -p layers/$folder/{upper,work}
              mount -t overlay overlay -o "lowerdir=/$folder,upperdir=layers/$folder/upper,workdir=layers/$folder/work" /$folder
            done
            rm -rf /etc/berth /var/lib/berth /var/lib/berth-accounts
            mount -t tmpfs -o mode=755 tmpfs /run
            mount -t tmpfs tmpfs "$1"
            ip link set lo up
            echo >ready
            sleep infinity &
            wait
            """;

    private static final String DPKG = "dpkg --no-triggers --force-unsafe-io --force-confold ";

    private Machine outside;
    private Machine system;

    @BeforeEach
    void enterASystemOfItsOwn(@TempDir Path directory) throws IOException {
        Files.copy(Release.file("*.deb"), directory.resolve("berth.deb"));
        Files.copy(Release.file("*.rpm"), directory.resolve("berth.rpm"));
        outside = new Machine(directory);
        outside.write("system.sh", SYSTEM);
        long holder = outside.shell("chmod 755 . && exec unshare --mount --net --pid --mount-proc --kill-child"
                        + " bash -e system.sh '" + Machine.CHECKOUT + "'")
                .process()
                .pid();
        outside.awaitFile("ready");
        system = new Machine(
                directory,
                List.of(
                        "nsenter",
                        "--target=" + holder,
                        "--mount",
                        "--net",
                        "--pid=/proc/" + holder + "/ns/pid_for_children",
                        "env",
                        "--chdir=" + directory,
                        "--unset=BERTH_HOME",
                        "HOME=" + directory));
    }

    @AfterEach
    void endIt() {
        outside.close();
    }

    @Test
    void debRunsEveryonesJobsAndKeepsThemThroughAnUpgradeAndAPurge() throws IOException {
        assertThat(output(DPKG + "--install berth.deb")).contains("systemctl enable --now berth");
        assertThat(output("JAVA_TOOL_OPTIONS=-Xlog:class+load berth --version"))
                .contains("io.berth.cli.CommandMain source: shared objects file");
        output("printf 'node_name: edited\\ncgroups: false\\n' >>/etc/berth/config.yaml && berth start --detach");
        assertThat(output("setpriv --reuid daemon --regid daemon --clear-groups berth run id -un"))
                .isEqualTo("daemon\n");
        String id = system.spawn(
                        Map.of(),
                        List.of("berth", "submit", "--retries", "0", "echo >>begun; " + gate("go") + "; exit 7"))
                .succeeds()
                .stdout()
                .strip();
        system.awaitFile("begun");

        output("dpkg-deb --raw-extract berth.deb next && sed -i 's/^Version: .*/&+next/' next/DEBIAN/control"
                + " && echo '# New' >>next/etc/berth/config.yaml && touch next/usr/share/berth/*.jar"
                + " && dpkg-deb -Znone --build next next.deb && " + DPKG + "--install next.deb");
        // As the package has systemd do, where that runs.
        output("berth stop --now && berth start --detach");
        system.open("go");

        system.shell("berth wait " + id).exits(1);
        JsonObject job = new JsonObject(output("berth status --json " + id));
        assertThat(job.getInteger("exit_code")).isEqualTo(7);
        assertThat(job.getString("node")).isEqualTo("edited");
        assertThat(output("wc -l <begun; berth logs 1; ls -d /var/cache/berth/archives.* | wc -l"))
                .isEqualTo("1\ndaemon\n1\n");

        assertThat(output("berth stop && " + DPKG + "--purge berth")).contains("even a purge keeps /var/lib/berth.");
        output("test -s /var/lib/berth/berth.db -a ! -e /etc/berth -a ! -e /var/cache/berth -a ! -e /usr/share/berth");
    }

    @Test
    void rpmKeepsAnEditedConfigurationAndLeavesNothingElse() {
        assertThat(output("rpm --query --package --queryformat '[%{FILENAMES} %{FILEFLAGS:fflags}\\n]' berth.rpm"))
                .contains(
                        "/etc/berth/config.yaml cn\n",
                        "/usr/lib/systemd/system/berth.service",
                        "/usr/share/man/man1/berth-run.1.gz",
                        "/usr/share/zsh/site-functions/_berth",
                        "/usr/share/licenses/berth/NOTICES");

        // This machine's rpm knows of none of its packages.
        output("rpm --dbpath $PWD/layers/rpm --install --nodeps berth.rpm && berth --version");
        output("echo 'max_jobs: 1' >>/etc/berth/config.yaml && rpm --dbpath $PWD/layers/rpm --erase berth");

        output("grep -q max_jobs /etc/berth/config.yaml.rpmsave && test ! -e /var/cache/berth -a ! -e /usr/bin/berth");
    }

    private String output(String line) {
        return system.shell(line).succeeds().stdout();
    }
}
