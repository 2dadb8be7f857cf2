export type * from "./tauri/bindings";
