package io.berth;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every page can be reached, and every link leads somewhere. */
class ManualTest {
    @ParameterizedTest
    @MethodSource("io.berth.Page#all")
    void relativeLinksLeadToAFileAndAHeading(Page page) {
        Stream<URI> broken = Stream.concat(
                        page.find(Link.class).map(Link::getDestination),
                        page.find(Image.class).map(Image::getDestination))
                .map(URI::create)
                .filter(link -> !link.isAbsolute() && !resolves(link, page));

        assertThat(broken).as("broken links in %s", page).isEmpty();
    }

    @Test
    void readmeListsEveryPage() throws IOException {
        List<String> table = Files.readAllLines(Page.README).stream()
                .filter(line -> line.startsWith("|"))
                .toList();

        assertThat(Page.all())
                .filteredOn(page -> !page.file().equals(Page.README))
                .isNotEmpty()
                .filteredOn(page -> table.stream().noneMatch(row -> row.contains("(docs/" + page + ")")))
                .as("pages that the README's table lacks")
                .isEmpty();
    }

    private static boolean resolves(URI link, Page from) {
        Path target = link.getPath().isEmpty() ? from.file() : from.file().resolveSibling(link.getPath());
        if (link.getFragment() == null || !Files.exists(target)) {
            return Files.exists(target);
        }
        return Page.read(target).find(Heading.class).map(ManualTest::anchorOf).anyMatch(link.getFragment()::equals);
    }

    /** As GitHub and GitLab make it. */
    private static String anchorOf(Heading heading) {
        return Page.within(heading)
                .map(ManualTest::literalOf)
                .collect(joining())
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N} _-]", "")
                .replace(' ', '-');
    }

    private static String literalOf(Node node) {
        if (node instanceof Code code) {
            return code.getLiteral();
        }
        return node instanceof Text text ? text.getLiteral() : "";
    }
}
