import type { Failure } from "./types";

export const API_ROOT = "/api/v1/";

export class ApiError extends Error {
  constructor(
    /** 0 when the server could not be reached. */
    readonly status: number,
    readonly failure: Partial<Failure>,
  ) {
    super(failure.detail ?? `The server answered ${status}.`);
  }
}

export const request = async <T>(...call: Parameters<typeof send>) =>
  (await (await send(...call)).json()) as T;

export async function send(method: string, path: string, body?: unknown, token?: string) {
  const isForm = body instanceof FormData;
  const response = await fetch(API_ROOT + path, {
    method,
    headers: {
      ...(!isForm && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: isForm ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, { detail: "The server cannot be reached." });
  });
  if (!response.ok) {
    throw new ApiError(response.status, (await response.json().catch(() => ({}))) as Partial<Failure>);
  }
  return response;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
