/** The remarks that apply, as a reply's one `note`. */
export const noteOf = (...remarks: (string | false | undefined)[]): string | undefined =>
  remarks.filter(Boolean).join(" ") || undefined;
