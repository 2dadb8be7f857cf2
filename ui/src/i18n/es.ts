export default import.meta.glob<string>("../../../crates/messages/catalogue/es/*.ftl", {
  eager: true,
  query: "?raw",
  import: "default",
});
