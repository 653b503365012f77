package io.berth.service.tasch;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.berth.api.tasch.WorkerStatusResponse;
import io.berth.api.v1.Ad;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import io.berth.config.Role;
import io.vertx.core.json.JsonObject;
import java.util.List;

/** The workers' ads as Tasch writes them. Protobuf's JSON would not do: it quotes the timestamp, and has no nulls. */
final class Ads {
    private Ads() {}

    /** Tasch forgets a node that has stopped answering. */
    static WorkerStatusResponse ofWorkers(List<Node> nodes) {
        WorkerStatusResponse.Builder response = WorkerStatusResponse.newBuilder();
        nodes.stream()
                .filter(node -> Role.of(node.getRole()).isWorker() && node.getState() != NodeState.UNREACHABLE)
                .forEach(node -> response.putWorkerNodes(node.getName(), json(node.getAd())));
        return response.build();
    }

    private static String json(Ad ad) {
        JsonObject json = new JsonObject();
        for (FieldDescriptor field : Ad.getDescriptor().getFields()) {
            Object value = field.getNumber() == Ad.LABELS_FIELD_NUMBER ? ad.getLabelsMap() : ad.getField(field);
            json.put(field.getName(), List.of().equals(value) ? null : value);
        }
        return json.encode();
    }
}
