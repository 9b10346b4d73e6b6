import { useMutation } from "@tanstack/react-query";
import { sentence } from "../lib/text";
import { notify } from "../ui/Toasts";
import { ApiError, baseUrl, failureOf } from "./client";
import { keyHeaders } from "./consoleKey";

// A plain link would save an error as if it were the file.
async function download(path: string) {
  const response = await fetch(baseUrl + path, { headers: keyHeaders() });
  if (!response.ok) throw new ApiError(failureOf(await response.json()));
  const link = document.createElement("a");
  link.download = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
  // The type keeps a browser from ever showing the file as a page of the console's origin.
  link.href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
  link.click();
  URL.revokeObjectURL(link.href);
}

export function useDownload() {
  return useMutation({
    mutationFn: download,
    onError: (error) => notify({ tone: "bad", text: sentence(failureOf(error).message) }),
  });
}
