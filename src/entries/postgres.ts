export type { PostgresPool } from "../../adapters/storage/postgres/pool.js";
export { postgresStore } from "../../adapters/storage/postgres/postgres-store.js";
