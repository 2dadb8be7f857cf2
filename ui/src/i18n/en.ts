export default import.meta.glob<string>("../../../crates/messages/catalogue/en/*.ftl", {
  eager: true,
  query: "?raw",
  import: "default",
});
