import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, it } from "vitest";
import { estimateTokens, messageTokens } from "../../../core/fill/estimate-tokens.js";
import { safeScale, uncalibrated } from "../../../core/fill/gauge.js";

const file = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const noise = (seed, encoding = "hex") => createHash("sha256").update(String(seed)).digest(encoding);
const lines = (count, line, separator = "\n") => Array.from({ length: count }, (_, n) => line(n)).join(separator);
const drawn = (chars, count) =>
  lines(count, (n) => [...chars][Number.parseInt(noise(n).slice(0, 6), 16) % [...chars].length], "");

const ordinary = {
  prose:
    "We moved the nightly export to the new cluster last week. It finishes before breakfast now, but the finance team " +
    "noticed that refunds are missing from the report, so please check whether the filter still uses the old status.",
  code: file("core/fill/gauge.ts") + file("core/session/state.ts"),
  json: file("package.json"),
  "compact json": JSON.stringify(JSON.parse(file("package.json"))),
  logs: lines(60, (n) => `2025-03-04T10:${n}:07.${n * 13}Z WARN [pool-${n}] GET /api/orders/${n * 977} 503 in ${n}ms`),
  paths: lines(
    60,
    (n) => `/srv/app/packages/billing/src/${["invoices", "tax_rates", "utils"][n % 3]}/part-${n}.test.ts`,
  ),
  german:
    "Wir haben den nächtlichen Export vergangene Woche auf den neuen Server umgezogen. Der Buchhaltung ist aufgefallen, " +
    "dass im Bericht die Rückerstattungen fehlen. Bitte prüfe, ob die Abfrage noch den alten Zahlungsstatus verwendet.",
  chinese:
    "我们上周把每晚的导出任务迁移到了新集群。财务团队发现报表里缺少退款记录，请检查过滤条件是否还在使用旧的状态。",
  "traditional chinese":
    "我們上週把每晚的匯出任務遷移到了新叢集。財務團隊發現報表裡缺少退款紀錄，請檢查過濾條件是否還在使用舊的狀態。",
  japanese:
    "先週、夜間のエクスポートを新しいクラスタに移しました。経理チームによると、レポートに返金が含まれていないそうです。フィルタが古いステータスを使っていないか確認してください。",
  korean:
    "지난주에 야간 내보내기 작업을 새 클러스터로 옮겼습니다. 재무팀이 보고서에 환불 내역이 빠져 있다고 하니 필터가 아직 예전 상태를 쓰는지 확인해 주세요.",
  russian:
    "На прошлой неделе мы перенесли ночную выгрузку на новый кластер. Бухгалтерия заметила, что в отчёте нет возвратов, поэтому проверь, не использует ли фильтр старый статус.",
  hindi:
    "हमने पिछले हफ़्ते रात का निर्यात नए सर्वर पर भेज दिया। वित्त टीम ने देखा कि रिपोर्ट में वापसी की रकम नहीं है, इसलिए कृपया जाँचें कि फ़िल्टर अब भी पुरानी स्थिति तो नहीं ले रहा।",
  thai: "สัปดาห์ที่แล้วเราย้ายงานส่งออกข้อมูลตอนกลางคืนไปยังเครื่องใหม่ ฝ่ายการเงินพบว่ารายงานไม่มีรายการคืนเงิน ช่วยตรวจสอบว่าตัวกรองยังใช้สถานะเดิมอยู่หรือไม่",
  emoji: drawn("🎉🚀😅🙈🔥🧪🐛📦🤔🥳🌍🍕", 200),
  hex: lines(40, (n) => noise(n)),
  uuids: lines(60, (n) => noise(n).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5")),
  base64: lines(60, (n) => noise(n, "base64url"), ""),
  digits: drawn("0123456789", 1000),
  numbers: lines(300, (n) => (n * 7919) / 100, ", "),
};

const odd = {
  "small letters": drawn("abcdefghijklmnopqrstuvwxyz", 1000),
  capitals: drawn("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1000),
  genes: drawn("ACGT", 1000),
  symbols: drawn("!@#$%^&*()_+-=[]{};:,.<>/?|~", 1000),
  "mixed white space": drawn(" \t\n", 1000),
  "one word a line": lines(300, (n) => ["yes", "no", "x"][n % 3]),
  "spaced digits": lines(300, (n) => n % 10, " "),
  "windows lines": file("core/fill/gauge.ts").replaceAll("\n", "\r\n"),
  "terminal colours": lines(50, (n) => `\x1b[32m✓\x1b[0m test ${n} \x1b[2m(${n}ms)\x1b[22m`),
  tree: lines(50, (n) => `│   ├── file${n}.ts`),
  "joined emoji": "👨‍👩‍👧‍👦 🇩🇪 👍🏽 ❤️ ".repeat(20),
  "rare scripts": drawn("ᚠᚢᚦ⠓⠑⠇𝔞𝔟𠀀𠀁ᏣᎳ", 300),
};

const ratio = (text) => estimateTokens(text) / countTokens(text);
const leastRatio = 1 / safeScale(uncalibrated);

describe("estimateTokens, against o200k", () => {
  it.each(Object.entries(ordinary))("is close on %s", (_, text) => {
    expect(ratio(text)).toBeGreaterThanOrEqual(leastRatio);
    expect(ratio(text)).toBeLessThan(1.35);
  });

  it.each(Object.entries(odd))("stays within the planning margin on %s", (_, text) => {
    expect(ratio(text)).toBeGreaterThanOrEqual(leastRatio);
    expect(ratio(text)).toBeLessThan(2);
  });

  it("stays within the margin on a long run of any one character", () => {
    const units = [
      ...Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)),
      ..."─═█…é中я😀\u00a0",
      "\r\n",
    ];
    expect(units.filter((unit) => ratio(unit.repeat(640)) < leastRatio)).toEqual([]);
  });

  it("never shrinks as a text grows", () => {
    const text = fc.string({
      unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom(..."aa 1\n.")),
    });
    fc.assert(fc.property(text, text, (start, rest) => estimateTokens(start + rest) >= estimateTokens(start)));
    expect(estimateTokens("")).toBe(0);
  });
});

it("gives an image the same cost whatever its bytes", () => {
  const cost = (size) => messageTokens({ role: "user", parts: [{ type: "media", kind: "image", size }] });
  expect(cost(4 * 2 ** 20)).toBe(cost(1000));
  expect(cost(4 * 2 ** 20)).toBeLessThan(2000);
});
