package io.berth.hardware;

import static io.berth.hardware.ScriptedProbe.card;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.records.GpuSample;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GpuSurveyTest {
    private static final Card A = card("nvidia", "GPU-a", 1);
    private static final Card B = card("nvidia", "GPU-b", 2);
    private static final Card C = card("nvidia", "GPU-c", 3);
    private static final Card AMD = card("amd", "amd-x", 9);

    private final ScriptedProbe nvidia = new ScriptedProbe("nvidia-smi", A, B, C);
    private final ScriptedProbe amd = new ScriptedProbe("amd-smi", AMD);
    private GpuSurvey survey = surveyOf(Duration.ofSeconds(60), new GpuSource(nvidia), new GpuSource(amd));

    @Test
    void lostCardKeepsItsIndexAndComesBackWhileTheOthersGoByUuid() {
        List<String> healthy = take();
        assertThat(healthy).containsExactly("0 GPU-a", "1 GPU-b", "2 GPU-c", "3 amd-x");

        nvidia.finds(A, C);
        assertThat(take())
                .containsExactly(
                        "0 GPU-a as GPU-a", "1 GPU-b as GPU-b fault: has disappeared", "2 GPU-c as GPU-c", "3 amd-x");

        nvidia.finds(A, B, C);
        assertThat(take()).isEqualTo(healthy);
    }

    @Test
    void cardThatIsLostAtTheStartHoldsItsPlace() {
        nvidia.finds(A, Card.lost("nvidia", B.address(), "is lost"), C);
        assertThat(take()).contains("1 nvidia@0000:02:00.0 as 1 fault: is lost", "2 GPU-c as GPU-c");

        nvidia.finds(A, B, C);
        assertThat(take()).containsExactly("0 GPU-a", "1 GPU-b", "2 GPU-c", "3 amd-x");

        nvidia.finds(A, Card.lost("nvidia", B.address(), "is lost"), C);
        assertThat(take()).contains("1 GPU-b as GPU-b fault: is lost").hasSize(4);
    }

    @Test
    void newCardGetsTheNextIndexWhereverItSitsOnTheBus() {
        nvidia.finds(B, C);
        take();

        nvidia.finds(A, B, C);
        assertThat(take()).containsExactly("0 GPU-b as GPU-b", "1 GPU-c as GPU-c", "2 amd-x", "3 GPU-a as GPU-a");
    }

    @Test
    void slicingACardIsNoFaultAndMovesNoOther() {
        List<String> whole = take();

        nvidia.finds(A, sliceOfB("MIG-x"), sliceOfB("MIG-y"), C);
        assertThat(take())
                .containsExactly(
                        "0 GPU-a as GPU-a", "1 MIG-x as MIG-x", "2 GPU-c as GPU-c", "3 amd-x", "4 MIG-y as MIG-y");

        nvidia.finds(A, B, C);
        assertThat(take()).isEqualTo(whole);
    }

    @Test
    void cardThatIsSlicedAtTheStartMovesNoOtherEither() {
        nvidia.finds(A, sliceOfB("MIG-x"), sliceOfB("MIG-y"), C);

        assertThat(take()).startsWith("0 GPU-a as GPU-a", "1 MIG-x as MIG-x", "2 GPU-c as GPU-c", "3 MIG-y as MIG-y");
    }

    @Test
    void cardsGoByUuidBesideOneWithMigOnAndNoSlices() {
        nvidia.finds(A, B.unread("has MIG on, but no slices"), C);

        assertThat(take()).contains("2 GPU-c as GPU-c");
    }

    @Test
    void vendorWhoseToolFailedAtTheStartGetsItsUsualIndices() {
        nvidia.fails("broke");
        assertThat(take()).containsExactly("0 amd-x");

        nvidia.finds(A, B, C);
        await().until(() -> take().size() == 4);

        assertThat(take()).containsExactly("0 GPU-a", "1 GPU-b", "2 GPU-c", "3 amd-x");
    }

    @Test
    void cardWithNoUuidGoesByWhatItsLibrariesCallItNow() {
        Card first = card("amd", "amd-w", 8);
        amd.finds(AMD, first);
        assertThat(take()).endsWith("3 amd-w as 1", "4 amd-x as 0");

        amd.finds(first);
        assertThat(take()).contains("3 amd-w as 0");
    }

    @Test
    void failingToolLeavesItsCardsUnreadAndOtherVendorsAlone() {
        take();
        nvidia.finds(A, C);
        take();

        nvidia.fails("broke");
        assertThat(take())
                .containsExactly(
                        "0 GPU-a as GPU-a unread: cannot be read: nvidia-smi broke",
                        "1 GPU-b as GPU-b fault: has disappeared",
                        "2 GPU-c as GPU-c unread: cannot be read: nvidia-smi broke",
                        "3 amd-x");
        GpuSurvey.Findings findings = survey.take();
        assertThat(findings.problem()).isEmpty();
        assertThat(findings.versionsByVendor()).containsEntry("nvidia", "12.4");
        assertThat(findings.cards().get(0).card().sample().hasUsedMemoryMb()).isFalse();

        amd.fails("broke too");
        assertThat(survey.take().problem()).startsWith("nvidia-smi broke; amd-smi broke too.");
    }

    @Test
    void cardsThatALostOneHidesAreUnreadAndNotLost() {
        take();

        nvidia.answer =
                () -> new Reading(List.of(Card.lost("nvidia", B.address(), "is lost")), "", "exited with code 15");

        assertThat(take())
                .contains(
                        "0 GPU-a as GPU-a unread: cannot be read: nvidia-smi exited with code 15",
                        "1 GPU-b as GPU-b fault: is lost");
    }

    @Test
    void probeThatHangsIsNotStartedAgainAndIsHeardWhenItReturns() {
        survey = surveyOf(Duration.ofMillis(667), new GpuSource(nvidia), new GpuSource(amd));
        Semaphore driver = new Semaphore(0);
        AtomicInteger runs = new AtomicInteger();
        await().until(() -> take().size() == 4);
        nvidia.answer = () -> {
            runs.incrementAndGet();
            driver.acquireUninterruptibly();
            return new Reading(List.of(A, B, C));
        };

        for (int sample = 0; sample < 3; sample++) {
            assertThat(take()).contains("0 GPU-a unread: cannot be read: nvidia-smi has not answered for 1s");
        }
        await().until(() -> take().contains("3 amd-x"));
        assertThat(runs).hasValue(1);

        driver.release(1000);
        await().until(() -> take().contains("0 GPU-a"));
    }

    @Test
    void cardThatLosesItsAddressIsNotOfferedASecondTime() {
        take();

        amd.finds(new Card(AMD.device().toBuilder().setId("amd-0"), GpuSample.newBuilder(), ""));

        assertThat(take())
                .hasSize(4)
                .contains("3 amd-x unread: cannot be read: amd-smi gave no PCI address for one of its GPUs");
    }

    @Test
    void probeThatThrowsIsAFailureLikeAnyOther() {
        nvidia.answer = () -> {
            throw new NumberFormatException("odd");
        };

        assertThat(take()).containsExactly("0 amd-x");
        assertThat(survey.take().probes().get(0).detail()).contains("odd");
    }

    @Test
    void nextProbeServesOnlyWhereTheFirstFindsNothingAndIsThenKept() {
        survey = surveyOf(Duration.ofSeconds(60), new GpuSource(nvidia, amd));
        nvidia.fails("broke");
        assertThat(take()).isEmpty();

        nvidia.finds();
        await().until(() -> take().equals(List.of("0 amd-x")));

        nvidia.finds(A);
        assertThat(take()).containsExactly("0 amd-x");
    }

    private static GpuSurvey surveyOf(Duration timeLimit, GpuSource... sources) {
        return new GpuSurvey(List.of(sources), timeLimit);
    }

    private static Card sliceOfB(String uuid) {
        return B.with(B.device().toBuilder().setId(uuid).setSelector(uuid).setParent(B.id()));
    }

    private List<String> take() {
        return survey.take().cards().stream()
                .map(Inventory.Entry::card)
                .map(card -> card.device().getIndex() + " " + card.id()
                        + labelled(" as ", card.device().getSelector())
                        + labelled(" fault: ", card.sample().getFault())
                        + labelled(" unread: ", card.sample().getUnread()))
                .toList();
    }

    private static String labelled(String label, String text) {
        return text.isEmpty() ? "" : label + text;
    }
}
