/** Something in a report that can be shown. */
export interface Target {
  readonly kind: "message" | "compaction" | "node";
  readonly id: number;
}

export type Show = (target: Target) => void;

export const hashOf = ({ kind, id }: Target): string => `#${kind}-${id}`;

export function targetOf(hash: string): Target | undefined {
  const [, kind, id] = /^#(message|compaction|node)-(\d{1,15})$/.exec(hash) ?? [];
  return kind ? { kind: kind as Target["kind"], id: Number(id) } : undefined;
}
