/** A refusal by Berth, or the loss of the link to it. The codes are those of docs/api.md. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function asApiError(failure: unknown): ApiError {
  if (failure instanceof ApiError) return failure;
  return new ApiError("INTERNAL", failure instanceof Error ? failure.message : String(failure));
}
