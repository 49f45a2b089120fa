export { createSession as createCountingSession } from "../engine/create-session.js";
