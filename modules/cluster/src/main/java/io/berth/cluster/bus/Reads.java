package io.berth.cluster.bus;

import com.google.protobuf.Empty;
import io.berth.api.bus.ChangePage;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.QueuePage;
import io.berth.api.bus.QueueQuery;
import io.berth.api.bus.SignInWish;
import io.berth.api.bus.StoredJobs;
import io.berth.api.bus.TaskQuery;
import io.berth.api.records.JobDraft;
import io.berth.api.v1.Activity;
import io.berth.api.v1.SignInCode;

/** The addresses that only answer the API's questions. Each is on the leader unless it says otherwise. */
public final class Reads {
    public static final Address<QueueQuery, QueuePage> QUEUE =
            new Address<>("scheduler.queue", QueueQuery.getDefaultInstance(), QueuePage.getDefaultInstance());

    /** Each of the answer's jobs has one task. */
    public static final Address<TaskQuery, StoredJobs> TASKS =
            new Address<>("history.tasks", TaskQuery.getDefaultInstance(), StoredJobs.getDefaultInstance());

    public static final Address<JobRef, JobDraft> DRAFT =
            new Address<>("history.draft", JobRef.getDefaultInstance(), JobDraft.getDefaultInstance());
    public static final Address<ChangeQuery, ChangePage> CHANGES =
            new Address<>("history.changes", ChangeQuery.getDefaultInstance(), ChangePage.getDefaultInstance());
    public static final Address<Empty, Activity> ACTIVITY =
            new Address<>("monitor.activity", Addresses.NOTHING, Activity.getDefaultInstance());

    /** On this member, whose web verticle will take the code back. */
    public static final Address<SignInWish, SignInCode> SIGN_IN_CODE = new Address<>(
            "web.sign-in", SignInWish.getDefaultInstance(), SignInCode.getDefaultInstance(), Routes::self);

    private Reads() {}
}
