import fc from "fast-check";

// Properties are repeatable; FC_SEED and FC_RUNS widen the search by hand.
fc.configureGlobal({ seed: Number(process.env.FC_SEED ?? 20261225), numRuns: Number(process.env.FC_RUNS ?? 60) });
