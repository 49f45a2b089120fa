import { job } from "./job.js";

job().then(postMessage, (error) => postMessage(String(error)));
