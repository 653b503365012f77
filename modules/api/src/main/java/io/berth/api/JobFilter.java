package io.berth.api;

import io.berth.api.bus.JobQuery;
import io.berth.api.records.JobRecord;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which jobs a list asks for, by state, user and the words of a search, and in which order. */
public final class JobFilter implements Predicate<JobRecord> {
    private static final Pattern SPACES = Pattern.compile("\\s+");

    private final JobQuery query;
    private final List<String> words;

    public JobFilter(JobQuery query) {
        this.query = query;
        this.words = SPACES.splitAsStream(query.getSearch().toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .distinct()
                .toList();
    }

    @Override
    public boolean test(JobRecord job) {
        return (query.getUser().isEmpty() || query.getUser().equals(job.getUser()))
                && (query.getStatesCount() == 0 || query.getStatesValueList().contains(job.getStateValue()))
                && (words.isEmpty() || hasWords(job));
    }

    /** Of ids. */
    public Comparator<Long> order() {
        return query.getNewestFirst() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }

    /** Those that come after the query's last page, in its order. */
    public List<Long> remaining(Stream<Long> ids) {
        return ids.filter(this::isAhead).sorted(order()).toList();
    }

    public boolean isAhead(long id) {
        long last = query.getAfterId();
        return last == 0 || (query.getNewestFirst() ? id < last : id > last);
    }

    private boolean hasWords(JobRecord job) {
        StringBuilder text =
                new StringBuilder(job.getSpec().getName()).append(' ').append(job.getUser());
        job.getSpec().getArgvList().forEach(word -> text.append(' ').append(word.toStringUtf8()));
        String searched = text.toString().toLowerCase(Locale.ROOT);
        String id = Long.toString(job.getId());
        return words.stream().allMatch(word -> word.equals(id) || searched.contains(word));
    }
}
