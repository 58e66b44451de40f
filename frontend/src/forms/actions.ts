import type { Action, ObjectRef } from "../api/types";

const target = ({ kind, namespace, name }: ObjectRef) => ({ kind, name, namespace: namespace || undefined });

export const specPatch = (ref: ObjectRef, spec: object): Action => ({
  patch: { ...target(ref), patch: { spec } },
});

export const deletion = (ref: ObjectRef): Action => ({ delete: target(ref) });
