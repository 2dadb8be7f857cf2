/** The executor's messages arrive with their English text, so only the UI's texts and the shared labels are needed. */
export default import.meta.glob<string>("../../../crates/messages/catalogue/en/{ui-*,label}.ftl", {
  eager: true,
  query: "?raw",
  import: "default",
});
