import { maskField, SECRET_KINDS } from "../../secrets.js";
import { type Fields, isFields } from "../../transcript/json.js";
import { sliceText } from "../../transcript/slice-text.js";

import { shorten } from "../text.js";

const MOST_DEPTH = 6;
const VALUE_CHARS = 300;

/**
 * About `chars` characters of JSON data in few tokens: no quotes, no empty fields, and the field names of like records
 * said once. Secrets are masked, also where only the field's name tells.
 */
export function showJson(data: unknown, chars: number): string {
  let left = chars;

  function each<Item>(items: readonly Item[], showItem: (item: Item) => string): string {
    const shown: string[] = [];
    for (const item of items) {
      if (left <= 0) return [...shown, "…"].join(", ");
      left -= 2;
      shown.push(showItem(item));
    }
    return shown.join(", ");
  }

  function show(value: unknown, key: string, depth: number): string {
    if (typeof value !== "object" || value === null) {
      const text = shorten(maskField(key, sliceText(String(value), 0, VALUE_CHARS * 2), SECRET_KINDS), VALUE_CHARS);
      left -= text.length;
      return text;
    }
    if (depth > MOST_DEPTH) return "…";
    const columns = sharedKeys(Object.values(value));
    const cells = (row: unknown) => `(${each(columns, (column) => show((row as Fields)[column], column, depth + 1))})`;
    if (columns.length > 0 && Array.isArray(value)) return `(${columns.join(", ")}) × [${each(value, cells)}]`;
    if (Array.isArray(value)) return `[${each(value, (item) => show(item, key, depth + 1))}]`;
    const fields = Object.entries(value).filter(([, field]) => field !== null && field !== "");
    const shown = each(fields, ([name, field]) => {
      // A record that is filed under its own id need not say it twice.
      const rest = isFields(field) && field.id === name ? { ...field, id: null } : field;
      return `${name}: ${show(rest, name, depth + 1)}`;
    });
    return depth === 0 ? shown : `{${shown}}`;
  }

  return show(data, "", 0);
}

/** The field names of two or more records that all have the same ones; otherwise none. */
function sharedKeys(rows: readonly unknown[]): string[] {
  const keys = rows.length > 1 && isFields(rows[0]) ? Object.keys(rows[0]) : [];
  const isAlike = (row: unknown) =>
    isFields(row) && Object.keys(row).length === keys.length && keys.every((key) => key in row);
  return keys.length > 0 && rows.every(isAlike) ? keys : [];
}
