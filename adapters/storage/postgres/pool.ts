/** What the store needs of a `pg` pool. Every write is a single statement, so it never holds a client. */
export interface PostgresPool {
  query(sql: string, values?: unknown[]): Promise<{ readonly rows: unknown[] }>;
}

export const rowsOf = async <Columns>(pool: PostgresPool, sql: string, ...values: unknown[]): Promise<Columns[]> =>
  (await pool.query(sql, values)).rows as Columns[];
