/** The text of the worker's script, which `bundle.js` puts in. */
declare const WORKER_SOURCE: string;
