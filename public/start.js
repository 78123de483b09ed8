import load, { hydrate } from "./app.js";

await load();
hydrate();
