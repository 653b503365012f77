package io.berth.api;

import io.berth.api.records.JobSpecOrBuilder;
import io.berth.api.v1.ScriptSettings;

/** What every part needs to know of a job that is a script. */
public final class Scripts {
    private Scripts() {}

    /** Whether the script runs on its first node only, while its other ranks hold their nodes for it. */
    public static boolean runsOnce(JobSpecOrBuilder spec) {
        return runsOnce(spec.getScript().getSettings().getDialect());
    }

    public static boolean runsOnce(ScriptSettings.Dialect dialect) {
        return dialect == ScriptSettings.Dialect.SLURM || dialect == ScriptSettings.Dialect.PBS;
    }

    /** The name of a script's file without its folders, on whichever system it was submitted. */
    public static String baseName(String file) {
        return file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
    }
}
