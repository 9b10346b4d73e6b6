import { keepPreviousData, QueryClient } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createQueries from "openapi-react-query";
import { createStore } from "../lib/store";
import { keyHeaders } from "./consoleKey";
import type { Failure, FieldError, paths } from "./schema";

export const baseUrl = "/api/v1";

export const api = createFetchClient<paths>({
  baseUrl,
  headers: { "X-Requested-With": "telark-console" },
  querySerializer: { array: { style: "form", explode: false } },
});

/** True once the shared console has said that the browser has no session. */
export const signedOut = createStore(false);

api.use({
  onRequest({ request }) {
    for (const [name, value] of Object.entries(keyHeaders())) request.headers.set(name, value);
  },
  async onResponse({ response }) {
    if (response.status === 401 && failureOf(await response.clone().json()).code === "SignInRefused")
      signedOut.update(() => true);
  },
});

export const { useQuery: useApi } = createQueries(api);

// The event stream says when to read again. The server may be on this machine, so the browser's idea of being offline is no guide.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: "always", gcTime: 0 },
    mutations: { networkMode: "always" },
  },
});

/** Keeps a list on the screen while its next page, or its next filter, is read. */
export const paged = { placeholderData: keepPreviousData };

export const unreachable = 0;

export class ApiError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

function isFailure(value: unknown): value is Failure {
  return typeof value === "object" && value !== null && "status" in value && "message" in value;
}

/** Anything that is not the server's answer means that none came. */
export function failureOf(error: unknown): Failure {
  if (error instanceof ApiError) return error.failure;
  if (isFailure(error)) return { ...error, message: error.explanation ?? error.message };
  return { status: unreachable, operation: "Unreachable", message: "the console's server does not answer" };
}

export function causesOf(error: unknown): FieldError[] {
  // A value of the wrong type never reaches the API server, and is reported under the flat body's path.
  return (failureOf(error).data?.causes ?? []).map((cause) => ({ ...cause, field: cause.field.replace(/^body\./, "spec.") }));
}

export function isOutage(failure: Failure): boolean {
  return failure.status === unreachable || failure.status >= 500;
}

export type Call<T> = Promise<{ data?: T; error?: unknown }>;

export async function answerOf<T>(call: Call<T>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) throw new ApiError(failureOf(error));
  return data;
}
