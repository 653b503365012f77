package io.berth;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;

/** A page of the manual, as Markdown's tree. */
public record Page(Path file, Node document) {
    static final Path README = Path.of("../README.md").toAbsolutePath().normalize();

    static Page read(Path file) {
        try {
            return new Page(file, Parser.builder().build().parse(Files.readString(file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The README, and every page under docs/. */
    public static List<Page> all() throws IOException {
        try (Stream<Path> docs = Files.list(README.resolveSibling("docs"))) {
            return Stream.concat(
                            Stream.of(README), docs.filter(Page::isMarkdown).sorted())
                    .map(Page::read)
                    .toList();
        }
    }

    static boolean isMarkdown(Path file) {
        return file.toString().endsWith(".md");
    }

    public <T extends Node> Stream<T> find(Class<T> kind) {
        return within(document).filter(kind::isInstance).map(kind::cast);
    }

    static Stream<Node> within(Node node) {
        Stream<Node> children = Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext);
        return Stream.concat(Stream.of(node), children.flatMap(Page::within));
    }

    @Override
    public String toString() {
        return String.valueOf(file.getFileName());
    }
}
