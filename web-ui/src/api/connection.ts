import type { Calls, Streams } from "berth-api";
import { ApiError } from "./errors";

const CALL_LIMIT_MS = 45_000;

/** The node closes a socket that sends more. */
const MESSAGE_BYTES = 4 << 20;

interface Frame {
  id?: number;
  result?: unknown;
  error?: { message: string; data?: { code: string } };
  params?: { id: number; message: unknown };
}

interface Pending {
  resolve: (result: unknown) => void;
  reject: (error: ApiError) => void;
  onMessage?: (message: unknown) => void;
}

export interface Stream {
  /** Settles when the stream ends. After `cancel` it is fulfilled at once, and no message follows. */
  ended: Promise<unknown>;
  cancel: () => void;
}

/** JSON-RPC over one WebSocket. Every call settles: with its answer, or as UNAVAILABLE when the socket is gone. */
export class Connection {
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;

  private constructor(private readonly socket: WebSocket) {
    socket.onmessage = (event: MessageEvent<string>) => this.receive(JSON.parse(event.data) as Frame);
    socket.onclose = () => this.close();
  }

  static open(url: URL, limitMs: number): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(url);
      const limit = setTimeout(() => socket.close(), limitMs);
      socket.onopen = () => {
        clearTimeout(limit);
        resolve(new Connection(socket));
      };
      socket.onclose = () =>
        reject(
          new ApiError("UNAVAILABLE", "The node answers, but no WebSocket to it opens. A proxy may be in the way."),
        );
    });
  }

  async call<M extends keyof Calls>(method: M, params: Calls[M]["request"]): Promise<Calls[M]["response"]> {
    const { id, ended } = this.send(method, params);
    const limit = setTimeout(
      () => this.abandon(id)?.reject(new ApiError("UNAVAILABLE", "The node did not answer in time.")),
      CALL_LIMIT_MS,
    );
    try {
      return (await ended) as Calls[M]["response"];
    } finally {
      clearTimeout(limit);
    }
  }

  stream<M extends keyof Streams>(
    method: M,
    params: Streams[M]["request"],
    onMessage: (message: Streams[M]["response"]) => void,
  ): Stream {
    const { id, ended } = this.send(method, params, onMessage as Pending["onMessage"]);
    return { ended, cancel: () => this.abandon(id)?.resolve({}) };
  }

  /** Does not wait for the closing handshake, which a dead peer never finishes. */
  close(): void {
    this.socket.close();
    for (const call of this.pending.values()) call.reject(lost());
    this.pending.clear();
  }

  private send(method: string, params: object, onMessage?: Pending["onMessage"]) {
    const id = ++this.lastId;
    const ended = new Promise((resolve, reject) => {
      if (this.write({ id, method, params })) this.pending.set(id, { resolve, reject, onMessage });
      else reject(lost());
    });
    return { id, ended };
  }

  private write(frame: object): boolean {
    if (this.socket.readyState !== WebSocket.OPEN) return false;
    const text = JSON.stringify({ jsonrpc: "2.0", ...frame });
    if (new TextEncoder().encode(text).length > MESSAGE_BYTES) {
      throw new ApiError("TOO_LARGE", "That is more than a browser may send at once. Use the command line for it.");
    }
    this.socket.send(text);
    return true;
  }

  private abandon(id: number): Pending | undefined {
    const call = this.pending.get(id);
    if (this.pending.delete(id)) this.write({ method: "rpc.cancel", params: { id } });
    return call;
  }

  private receive({ id, result, error, params }: Frame): void {
    if (params) this.pending.get(params.id)?.onMessage?.(params.message);
    if (id === undefined) return;
    const call = this.pending.get(id);
    this.pending.delete(id);
    if (error) call?.reject(new ApiError(error.data?.code ?? "INTERNAL", error.message));
    else call?.resolve(result);
  }
}

function lost(): ApiError {
  return new ApiError("UNAVAILABLE", "The connection to the node was lost.");
}
