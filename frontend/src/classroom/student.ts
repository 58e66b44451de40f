import type { SandboxClient } from "../api/client";
import { stored } from "../storage";

export const studentName = stored("student-name", "");
const key = stored("student-key", "");

/** All that a student has in place of an account. A room's plain HTTP rules out `crypto.randomUUID`. */
export const studentKey = () =>
  (key.value ||= [...crypto.getRandomValues(new Uint32Array(4))]
    .map((n) => n.toString(16).padStart(8, "0"))
    .join(""));

export const vote = (client: SandboxClient, choice?: number) =>
  client.attend({ student: studentKey(), name: studentName.value, vote: choice });

export const takeSeat = (client: SandboxClient) => vote(client);
